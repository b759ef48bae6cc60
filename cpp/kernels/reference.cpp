// The reference, which any CPU runs.
#include <algorithm>

#include "kernels/kernels.h"

namespace pydfs {
namespace {

int16_t saturated(int32_t value) { return int16_t(std::clamp(value, -32768, 32767)); }
int times(int a, int b) { return (a * b + 0x4000) >> 15; }

void multiply(const Matrix& matrix, Rows first, Rows second, int count, int16_t* out) {
  for (int row = 0; row < count; ++row) {
    const int8_t* weights = matrix.weights;
    for (int panel = 0; panel < matrix.outputs; panel += kPanel) {
      int32_t sums[kPanel];
      std::copy_n(matrix.bias + panel, kPanel, sums);
      for (const Rows& part : {first, second}) {
        for (int at = 0; at < part.width; at += kQuad, weights += kPanel * kQuad) {
          const uint8_t* quad = part.rows[row] + at;
          for (int output = 0; output < kPanel; ++output) {
            for (int input = 0; input < kQuad; ++input)
              sums[output] += int16_t(quad[input] * weights[output * kQuad + input]);
          }
        }
      }
      for (const int32_t sum : sums) *out++ = saturated(sum >> matrix.shift);
    }
  }
}

void to_bytes(const int16_t* values, int width, int count, const uint8_t* const* addends,
              uint8_t floor, uint8_t* const* out) {
  for (int row = 0; row < count; ++row) {
    for (int at = 0; at < width; ++at) {
      const int sum = *values++ + (addends ? addends[row][at] : kZeroByte);
      out[row][at] = uint8_t(std::clamp<int>(sum, floor, 255));
    }
  }
}

int squashed(int value, int factor) {
  const int limit = 32767 / factor, z = std::clamp(value, -limit, limit) * factor;
  int sum = kTanhTerms[3];
  for (int term = 2; term >= 0; --term) sum = kTanhTerms[term] + times(sum, times(z, z));
  return times(sum, z);
}

void step_cells(const int16_t* gates, int width, int count, const uint8_t* const* addends,
                int16_t* cells, uint8_t* const* out) {
  for (int row = 0; row < count; ++row, gates += 3 * width, cells += width) {
    const auto input = [&](int at) {
      return gates[at] + (addends ? (addends[row][at] - kZeroByte) * (1 << kGateByteShift) : 0);
    };
    for (int at = 0; at < width; ++at) {
      const int forget = 8192 + squashed(input(at), kGateFactor);  // in 16384ths
      const int value = squashed(input(width + at), kTanhFactor);
      const int shown = 8192 + squashed(input(2 * width + at), kGateFactor);
      cells[at] = int16_t(value + times(2 * (cells[at] - value), forget));
      const int z = 4 * cells[at];
      const int state = times(kCellTerms[0] + times(kCellTerms[1], times(z, z)), z);
      out[row][at] = uint8_t(kZeroByte + times(times(state, shown), 256));
    }
  }
}

int list_heads(const int16_t* products, const int16_t* bins, int words, int word, int16_t reach,
               int first, int16_t* scores, uint16_t* heads) {
  int16_t top = bins[kRootBin];
  for (int head = 0; head < words; ++head) {
    scores[head] = saturated(products[head] + bins[arc_bin(head - word)]);
    if (head != word) top = std::max(top, scores[head]);
  }
  int count = 0;
  for (int head = 0; head < words; ++head) {
    if (head == word - 1 || (head != word && scores[head] > saturated(top - reach)))
      heads[count++] = uint16_t(first + head);
  }
  return count;
}

Best find_best(const int16_t* scores, const int16_t* ceilings, int size, int16_t margin) {
  const auto score = [&](int at) { return std::min(scores[at], ceilings[at]); };
  int choice = 0, close = 0;
  for (int at = 1; at < size; ++at) choice = score(at) > score(choice) ? at : choice;
  for (int at = 0; at < size; ++at) close += score(at) > saturated(score(choice) - margin);
  return {choice, close > 1};
}

}  // namespace

const Kernels kReferenceKernels = {multiply, to_bytes, step_cells, list_heads, find_best};

const Kernels& kernels_for([[maybe_unused]] Instructions level) {
#ifdef PYDFS_X86
  if (level == kAvx2) return kAvx2Kernels;
  if (level == kAvxVnni) return kAvxVnniKernels;
  if (level == kAvx512) return kAvx512Kernels;
  if (level == kAmx) return kAmxKernels;
#endif
#ifdef PYDFS_ARM
  if (level == kNeon) return kNeonKernels;
#endif
#ifdef PYDFS_NEON_DOT
  if (level == kNeonDot) return kNeonDotKernels;
#endif
  return kReferenceKernels;
}

}  // namespace pydfs
