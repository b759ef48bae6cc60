#include "train/dense/products.h"

#include <algorithm>
#include <cmath>

#ifdef PYDFS_X86
#include <immintrin.h>
#endif

namespace pydfs {
namespace {

constexpr size_t kPairsAtOnce = 96;  // so that a panel of the right factor stays in the cache
constexpr uint32_t kHighHalf = 0xFFFF0000;

constexpr float kLargestInteger = 3300;  // The products of so many pairs of them fit 32 bits.

uint32_t as_integer_pair(float first, float second) {
  first += kRounder, second += kRounder;
  return (load<uint32_t>(&first) & ~kHighHalf) | load<uint32_t>(&second) << 16;
}

// The greatest power of two that keeps all the values within bounds.
float scale_for(const MatrixLines& lines) {
  const bool by_line = lines.value_step == 1;
  const size_t runs = by_line ? lines.count : lines.length,
               size = by_line ? lines.length : lines.count;
  const size_t run_step = by_line ? lines.line_step : lines.value_step,
               step = by_line ? 1 : lines.line_step;
  const uint32_t bits = vectorised([&] {
    uint32_t most = 0;
    for (size_t run = 0; run < runs; ++run) {
      const float* from = lines.values + run * run_step;
      for (size_t at = 0; step == 1 && at < size; ++at)
        most = std::max(most, load<uint32_t>(from + at) << 1);
      for (size_t at = 0; step != 1 && at < size; ++at)
        most = std::max(most, load<uint32_t>(from + at * step) << 1);
    }
    return most >> 1;
  });
  return std::ldexp(1.0f, std::ilogb(kLargestInteger / std::max(load<float>(&bits), 1e-12f)));
}

struct PlainArithmetic {
  using Sums = int32_t __attribute__((vector_size(32)));
  using Floats = float __attribute__((vector_size(32)));
  static constexpr size_t kRows = 4;

  static void add(Sums& sums, const uint32_t* left, const uint32_t* right) {
    const U32x8 one = U32x8{} + *left, many = load<U32x8>(right);
    sums +=
        (Sums(one << 16) >> 16) * (Sums(many << 16) >> 16) + (Sums(one) >> 16) * (Sums(many) >> 16);
  }
};

#ifdef PYDFS_X86
struct Avx2Arithmetic : PlainArithmetic {
  PYDFS_AVX2 static void add(Sums& sums, const uint32_t* left, const uint32_t* right) {
    const __m256i many = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(right));
    sums += Sums(_mm256_madd_epi16(_mm256_set1_epi32(int(*left)), many));
  }
};
#endif

// Named members, unlike an array, stay in registers.
template <class Arithmetic, size_t kRows>
struct Tile {
  using Sums = typename Arithmetic::Sums;
  static constexpr size_t kHalf = sizeof(Sums) / sizeof(float);
  Sums low{}, high{};
  Tile<Arithmetic, kRows - 1> rest;

  void add(const uint32_t* left, size_t step, const uint32_t* right) {
    Arithmetic::add(low, left, right), Arithmetic::add(high, left, right + kHalf);
    rest.add(left + step, step, right);
  }
  void write(float* out, size_t step, float unit, bool adding) {
    using Floats = typename Arithmetic::Floats;
    Floats first = __builtin_convertvector(low, Floats) * unit,
           second = __builtin_convertvector(high, Floats) * unit;
    if (adding) first += load<Floats>(out), second += load<Floats>(out + kHalf);
    store(out, first), store(out + kHalf, second);
    rest.write(out + step, step, unit, adding);
  }
};
template <class Arithmetic>
struct Tile<Arithmetic, 0> {
  void add(const uint32_t*, size_t, const uint32_t*) {}
  void write(float*, size_t, float, bool) {}
};

}  // namespace

void Factor::pack(const MatrixLines& lines, Side side) {
  const float scale = scale_ = scale_for(lines);
  const auto paired = [scale](float first, float second) {
    return as_integer_pair(first * scale, second * scale);
  };
  const auto [values, count, length, line_step, value_step] = lines;
  count_ = round_up(count, side == kLeft ? kProductRows : kProductColumns);
  length_ = (length + 1) / 2;
  const bool by_line = side == kLeft && value_step == 1;
  // The odd stride keeps a panel from falling into a few sets of the cache.
  line_step_ = by_line ? length_ : 1, pair_step_ = by_line ? 1 : count_ | kProductColumns / 2;
  uint32_t* pairs = room_for(pairs_, length_ * (by_line ? count_ : pair_step_));
  vectorised([&, lines, paired] {
    const size_t whole = lines.length / 2, step = lines.value_step, pair_step = pair_step_;
    if (by_line) {
      for (size_t line = 0; line < lines.count; ++line) {
        const float* from = lines.values + line * lines.line_step;
        uint32_t* to = pairs + line * length_;
        for (size_t at = 0; at < whole; ++at) to[at] = paired(from[2 * at], from[2 * at + 1]);
        if (whole < length_) to[whole] = paired(from[2 * whole], 0);
      }
      return;
    }
    for (size_t at = 0; at < whole; ++at) {
      const float* from = lines.values + 2 * at * step;
      for (size_t line = 0; line < lines.count; ++line) {
        pairs[at * pair_step + line] =
            paired(from[line * lines.line_step], from[line * lines.line_step + step]);
      }
    }
  });
  for (size_t line = 0; !by_line && length % 2 == 1 && line < count; ++line) {
    pairs[(length_ - 1) * pair_step_ + line] =
        paired(values[line * line_step + (length - 1) * value_step], 0);
  }
  for (size_t line = count; line < count_; ++line) {
    for (size_t at = 0; at < length_; ++at) pairs[line * line_step_ + at * pair_step_] = 0;
  }
}

template <class Arithmetic>
void Factor::multiply(const Factor& right, float* out) const {
  using Sums = Tile<Arithmetic, Arithmetic::kRows>;
  constexpr size_t kRowsAtOnce = 64;
  const float unit = 1 / (scale_ * right.scale_);
  if (length_ == 0) std::fill_n(out, count_ * right.count_, 0.0f);
  const size_t parts = (length_ + kPairsAtOnce - 1) / kPairsAtOnce;
  for (size_t part = 0; part < parts; ++part) {
    const size_t first = length_ * part / parts, end = length_ * (part + 1) / parts;
    for (size_t top = 0; top < count_; top += kRowsAtOnce) {
      const size_t bottom = std::min(top + kRowsAtOnce, count_);
      for (size_t column = 0; column < right.count_; column += 2 * Sums::kHalf) {
        for (size_t row = top; row < bottom; row += Arithmetic::kRows) {
          const uint32_t* own = pairs_.data() + row * line_step_ + first * pair_step_;
          const uint32_t* other = right.pairs_.data() + column + first * right.pair_step_;
          Sums tile;
          for (size_t at = first; at < end; ++at, own += pair_step_, other += right.pair_step_)
            tile.add(own, line_step_, other);
          tile.write(out + row * right.count_ + column, right.count_, unit, part > 0);
        }
      }
    }
  }
}

void Factor::times(const Factor& right, float* out) const {
#ifdef PYDFS_X86
  if (instructions() >= kAvx2) return run_with_avx2([&] { multiply<Avx2Arithmetic>(right, out); });
#endif
  multiply<PlainArithmetic>(right, out);
}

}  // namespace pydfs
