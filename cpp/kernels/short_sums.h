// Without dot products of bytes, half the work of a product is widening its sums to 32 bits.
// Trained weights are small, so a sum can stay in 16 bits over a run of inputs, whatever those
// inputs are.
#pragma once

#include <vector>

#include "kernels/kernels.h"

namespace pydfs {

// The plan for kOutputs outputs. Each has two lanes, and a lane takes two inputs of every quad.
struct ShortSums {
  static constexpr int kOutputs = kPanel / 2, kLanes = 2 * kOutputs;
  struct Run {
    int16_t starts[kLanes];  // less the 128 of each input
    int end;                 // the input after its last
  };

  int32_t bias[kOutputs];  // with the rounding alone
  std::vector<Run> runs;
};

// The longest runs that cannot overflow.
std::vector<ShortSums> plan_short_sums(const Matrix& matrix);

}  // namespace pydfs
