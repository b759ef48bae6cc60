// The small matrix products inside an LSTM's recurrence. Both factors are rounded to 12-bit
// integers, which hold a student's int8 values exactly and multiply twice as fast as floats.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/buffer.h"
#include "base/simd.h"
#include "base/span.h"

namespace pydfs {

constexpr size_t kProductRows = 8, kProductColumns = 32;  // A product is written in such tiles.

constexpr float kRounder = 3 << 22;  // Adding it leaves the nearest integer in a float's low bits.

constexpr size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

// Lines of floats: the rows of a left factor, or the columns of a right one.
struct MatrixLines {
  const float* values;
  size_t count, length, line_step, value_step;
};

// A matrix packed for multiplication, with each two neighbouring values in one 32-bit word.
class Factor {
 public:
  enum Side { kLeft, kRight };

  void pack(const MatrixLines& lines, Side side);

  // `out` has whole tiles, and a row of it is as long as its tiles.
  void times(const Factor& right, float* out) const;

 private:
  template <class Arithmetic>
  void multiply(const Factor& right, float* out) const;

  Buffer<uint32_t> pairs_;
  size_t count_ = 0, length_ = 0, line_step_ = 0, pair_step_ = 0;
  float scale_ = 1;
};

}  // namespace pydfs
