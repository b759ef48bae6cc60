// Products of float matrices, for training a student on a CPU. The BLAS libraries in PyTorch reach
// a quarter of this speed when each batch has another number of rows.
//
// Factors are rounded to bfloat16 where the CPU multiplies those, and elsewhere to whole numbers of
// twelve bits. Either holds a student's bytes exactly.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/buffer.h"
#include "base/simd.h"
#include "base/span.h"

namespace pydfs {

constexpr size_t kProductRows = 8, kProductColumns = 32;  // A product is written in such tiles.

constexpr size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

// Lines of floats: the rows of a left factor, or the columns of a right one.
struct Lines {
  const float* values;
  size_t count, length, line_step, value_step;
};

// Lines with each two neighbouring values in one word.
class Factor {
 public:
  enum Side { kLeft, kRight };

  void pack(const Lines& lines, Side side);

  // `out` has whole tiles, and a row of it is as long as its tiles.
  void times(const Factor& right, float* out) const;

 private:
  template <class Paired>
  void pack(const Lines& lines, Side side, Paired paired);
  template <class Arithmetic>
  void multiply(const Factor& right, float* out) const;
  void multiply_tiles(const Factor& right, float* out) const;

  Buffer<uint32_t> pairs_;
  size_t count_ = 0, length_ = 0, line_step_ = 0, pair_step_ = 0;
  float scale_ = 1;
};

#ifdef PYDFS_X86
#define PYDFS_BFLOAT \
  __attribute__((target(PYDFS_AVX2_FEATURES ",avx512f,avx512bw,avx512vl,avx512bf16")))

inline bool multiplies_bfloats() {
  return instructions() >= kAvx512 && __builtin_cpu_supports("avx512bf16");
}

template <class Kernel>
PYDFS_BFLOAT __attribute__((flatten)) void run_with_bfloat(const Kernel& kernel) {
  kernel();
}
#endif

// As `vectorised`, for loops over floats that the compiler widens by itself.
template <class Kernel>
void on_widest_floats(const Kernel& kernel) {
#ifdef PYDFS_X86
  if (multiplies_bfloats()) return run_with_bfloat(kernel);
#endif
  vectorised(kernel);
}

}  // namespace pydfs
