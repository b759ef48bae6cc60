// Kernels are written once, on integers, and compiled twice: for AVX2 and for any CPU.
#pragma once

#include <cstdint>
#include <cstring>

namespace pydfs {

constexpr int kLanes = 8;
using U32x8 = uint32_t __attribute__((vector_size(32)));
using U16x16 = uint16_t __attribute__((vector_size(32)));
using I16x16 = int16_t __attribute__((vector_size(32)));

// A vector that keeps its alignment inside containers.
struct alignas(32) Lanes {
  U32x8 v;
};

template <class Vector>
inline Vector load(const void* from) {
  Vector vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

// Sixteen signed bytes, in lanes that wrap around rather than overflow.
inline U16x16 load_widened(const int8_t* from) {
  int16_t wide[16];
#pragma GCC unroll 1
  for (int lane = 0; lane < 16; ++lane) wide[lane] = from[lane];
  return load<U16x16>(wide);
}

template <class Vector>
inline void store(void* to, const Vector& vector) {
  std::memcpy(to, &vector, sizeof vector);
}

// True if the CPU has AVX2 and the environment variable PYDFS_PORTABLE is unset or 0.
bool uses_avx2();

#if defined(__x86_64__)
template <class Kernel>
__attribute__((target("avx2,bmi,bmi2"), flatten)) auto run_with_avx2(const Kernel& kernel) {
  return kernel();
}
#endif

// Runs `kernel`, with all that it calls inlined, on the best instructions of this CPU.
template <class Kernel>
auto vectorised(const Kernel& kernel) {
#if defined(__x86_64__)
  if (uses_avx2()) return run_with_avx2(kernel);
#endif
  return kernel();
}

}  // namespace pydfs
