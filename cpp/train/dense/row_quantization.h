// Rounds the input of a teacher's int8 product. In PyTorch this takes seven passes over memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/span.h"

namespace pydfs {

constexpr int kZeroLevel = 128;

// Each row's (value - centre) * factor becomes about (level - kZeroLevel) * step, with one step for
// each row, and one centre and factor for each column.
void quantize_rows(Span<const float> rows, Span<const float> centres, const float* factors,
                   uint8_t* levels, float* steps);

}  // namespace pydfs
