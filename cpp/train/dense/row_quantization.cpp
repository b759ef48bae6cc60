#include "train/dense/row_quantization.h"

#include <algorithm>
#include <vector>

#include "base/simd.h"
#include "train/dense/products.h"

namespace pydfs {
namespace {

constexpr float kLargestLevel = 127, kSmallestRange = 1e-30f;

float quantize_row(size_t width, const float* __restrict row, const float* __restrict centres,
                   const float* __restrict factors, float* __restrict smoothed,
                   uint8_t* __restrict levels) {
  for (size_t at = 0; at < width; ++at) smoothed[at] = (row[at] - centres[at]) * factors[at];
  // Without its sign, a float orders as its bits do, and integer maxima vectorise.
  uint32_t largest = 0;
  for (size_t at = 0; at < width; ++at)
    largest = std::max(largest, load<uint32_t>(smoothed + at) & 0x7FFFFFFF);
  const float step = std::max(load<float>(&largest), kSmallestRange) / kLargestLevel;
  const float inverse = 1 / step;
  for (size_t at = 0; at < width; ++at) {
    const float level = smoothed[at] * inverse + (kRounder + kZeroLevel);
    levels[at] = uint8_t(load<uint32_t>(&level));
  }
  return step;
}

}  // namespace

void quantize_rows(Span<const float> rows, Span<const float> centres, const float* factors,
                   uint8_t* levels, float* steps) {
  const size_t width = centres.size();
  std::vector<float> smoothed(width);
  vectorised([&] {
    for (size_t start = 0; start < rows.size(); start += width) {
      *steps++ = quantize_row(width, rows.data() + start, centres.data(), factors, smoothed.data(),
                              levels + start);
    }
  });
}

}  // namespace pydfs
