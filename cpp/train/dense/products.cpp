#include "train/dense/products.h"

#include <algorithm>
#include <cmath>

#include "kernels/tiles.h"

#ifdef PYDFS_X86
#include <immintrin.h>
#endif

namespace pydfs {
namespace {

constexpr size_t kPairsAtOnce = 96;  // so that a panel of the right factor stays in the cache
constexpr size_t kPairsInTile = 16;
constexpr uint32_t kHighHalf = 0xFFFF0000, kRounding = 0x8000;

constexpr float kLargestWhole = 3300;   // The products of so many pairs of them fit 32 bits.
constexpr float kWholeMaker = 3 << 22;  // Adding it leaves a whole number in a float's low bits.

[[maybe_unused]] uint32_t as_bfloats(float first, float second) {
  return (load<uint32_t>(&first) + kRounding) >> 16 |
         ((load<uint32_t>(&second) + kRounding) & kHighHalf);
}

uint32_t as_wholes(float first, float second) {
  first += kWholeMaker, second += kWholeMaker;
  return (load<uint32_t>(&first) & ~kHighHalf) | load<uint32_t>(&second) << 16;
}

// The greatest power of two that keeps all the values within bounds.
float scale_for(const Lines& lines) {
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
  return std::ldexp(1.0f, std::ilogb(kLargestWhole / std::max(load<float>(&bits), 1e-12f)));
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

struct BfloatArithmetic {
  using Sums = float __attribute__((vector_size(64)));
  using Floats = Sums;
  static constexpr size_t kRows = 8;

  PYDFS_BFLOAT static void add(Sums& sums, const uint32_t* left, const uint32_t* right) {
    sums = _mm512_dpbf16_ps(sums, __m512bh(_mm512_set1_epi32(int(*left))),
                            __m512bh(_mm512_loadu_si512(right)));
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

void Factor::pack(const Lines& lines, Side side) {
#ifdef PYDFS_X86
  if (multiplies_bfloats())
    return pack(lines, side, [](float first, float second) { return as_bfloats(first, second); });
#endif
  const float scale = scale_ = scale_for(lines);
  pack(lines, side,
       [scale](float first, float second) { return as_wholes(first * scale, second * scale); });
}

template <class Paired>
void Factor::pack(const Lines& lines, Side side, Paired paired) {
  const auto [values, count, length, line_step, value_step] = lines;
  count_ = round_up(count, side == kLeft ? kProductRows : kProductColumns);
  length_ = (length + 1) / 2;
  const bool by_line = side == kLeft && value_step == 1;
  // The odd stride keeps a panel from falling into a few sets of the cache.
  line_step_ = by_line ? length_ : 1, pair_step_ = by_line ? 1 : count_ | kProductColumns / 2;
  const size_t step = by_line ? count_ : pair_step_, padded = round_up(length_, kPairsInTile);
  uint32_t* pairs = room_for(pairs_, padded * step);
  if (side == kRight) std::fill(pairs + length_ * step, pairs + padded * step, 0);
  on_widest_floats([&, lines, paired] {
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

#ifdef PYDFS_X86
PYDFS_BFLOAT void Factor::multiply_tiles(const Factor& right, float* out) const {
  constexpr size_t kBlocks = 12, kRows = Tiles::kRows;
  static constexpr float kZeros[kProductColumns] = {};
  alignas(64) uint32_t left[kBlocks][kRows][kPairsInTile] = {};
  alignas(64) float sums[kRows][kProductColumns];
  const __m512i steps =
      _mm512_mullo_epi32(_mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0),
                         _mm512_set1_epi32(int(pair_step_)));
  Tiles tiles;
  for (size_t first = 0; first < length_; first += kBlocks * kPairsInTile) {
    const size_t blocks = std::min(kBlocks, (length_ - first + kPairsInTile - 1) / kPairsInTile);
    for (size_t top = 0; top < count_; top += kRows) {
      const size_t rows = std::min(kRows, count_ - top);
      const bool is_tall = rows > kTileHeight;
      for (size_t block = 0, at = first; block < blocks; ++block, at += kPairsInTile) {
        const auto present = __mmask16((1u << std::min(kPairsInTile, length_ - at)) - 1);
        for (size_t row = 0; row < rows; ++row) {
          const uint32_t* from = pairs_.data() + (top + row) * line_step_ + at * pair_step_;
          _mm512_store_si512(
              left[block][row],
              pair_step_ == 1
                  ? _mm512_maskz_loadu_epi32(present, from)
                  : _mm512_mask_i32gather_epi32(_mm512_setzero_si512(), present, steps, from, 4));
        }
      }
      for (size_t column = 0; column < right.count_; column += kProductColumns) {
        tiles.start(kZeros, is_tall);
        for (size_t block = 0, at = first; block < blocks; ++block, at += kPairsInTile) {
          tiles.add<Tiles::kBfloats>(left[block], &right.pairs_[column + at * right.pair_step_],
                                     right.pair_step_ * sizeof(uint32_t), is_tall);
        }
        tiles.finish(sums, is_tall);
        for (size_t row = 0; row < rows; ++row) {
          float* to = out + (top + row) * right.count_ + column;
          const float* before = first > 0 ? to : kZeros;
          for (size_t at = 0; at < kProductColumns; at += 16)
            _mm512_storeu_ps(to + at,
                             _mm512_load_ps(sums[row] + at) + _mm512_loadu_ps(before + at));
        }
      }
    }
  }
}
#endif

void Factor::times(const Factor& right, float* out) const {
#ifdef PYDFS_X86
  if (instructions() == kAmx && multiplies_bfloats() && length_ > 0)
    return multiply_tiles(right, out);
  if (multiplies_bfloats()) return run_with_bfloat([&] { multiply<BfloatArithmetic>(right, out); });
  if (instructions() >= kAvx2) return run_with_avx2([&] { multiply<Avx2Arithmetic>(right, out); });
#endif
  multiply<PlainArithmetic>(right, out);
}

}  // namespace pydfs
