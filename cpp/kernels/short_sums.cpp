#include "kernels/short_sums.h"

#include <algorithm>
#include <cstdlib>

namespace pydfs {
namespace {

constexpr int kLanes = ShortSums::kLanes, kMaxWeight = kHighestScore / kZeroByte;

// It begins at the input `first`, whose quad's weights are at `quad`.
ShortSums::Run longest_run(const int8_t* quad, int first, int inputs) {
  ShortSums::Run run{};
  int16_t sizes[kLanes] = {};
  for (run.end = first; run.end < inputs; run.end += kQuad, quad += kPanel * kQuad) {
    int16_t largest = 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      sizes[lane] += std::abs(quad[2 * lane]) + std::abs(quad[2 * lane + 1]);
      largest = std::max(largest, sizes[lane]);
    }
    if (largest > kMaxWeight) break;
    for (int lane = 0; lane < kLanes; ++lane)
      run.starts[lane] -= kZeroByte * (quad[2 * lane] + quad[2 * lane + 1]);
  }
  return run;
}

}  // namespace

std::vector<ShortSums> plan_short_sums(const Matrix& matrix) {
  std::vector<ShortSums> plans(matrix.outputs / ShortSums::kOutputs);
  int output = 0;
  for (ShortSums& plan : plans) {
    std::copy_n(matrix.bias + output, ShortSums::kOutputs, plan.bias);
    for (int first = 0; first < matrix.inputs; first = plan.runs.back().end) {
      const int8_t* quad = matrix.weights + Matrix::place(matrix.inputs, output, first);
      const auto& run = plan.runs.emplace_back(longest_run(quad, first, matrix.inputs));
      for (int lane = 0; lane < kLanes; ++lane) plan.bias[lane / 2] -= run.starts[lane];
    }
    output += ShortSums::kOutputs;
  }
  return plans;
}

}  // namespace pydfs
