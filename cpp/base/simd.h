// Kernels are written once, on integers, and compiled for AVX2 and for any CPU. The few that pack
// lists also have a form for AVX-512. All give the same results.
#pragma once

#include <cstdint>
#include <cstring>

#include "platform/cpu.h"

#if defined(PYDFS_X86)
#include <emmintrin.h>
#elif defined(PYDFS_ARM)
#include <arm_neon.h>
#endif

namespace pydfs {

constexpr int kLanes = 8;
constexpr int kVectorSlack = 32;  // spare items that let a vector run over the end of a list
using U32x8 = uint32_t __attribute__((vector_size(32)));
using U16x16 = uint16_t __attribute__((vector_size(32)));
using I16x16 = int16_t __attribute__((vector_size(32)));
using I16x8 = int16_t __attribute__((vector_size(16)));
using I8x16 = int8_t __attribute__((vector_size(16)));
using U8x16 = uint8_t __attribute__((vector_size(16)));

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
  return U16x16(__builtin_convertvector(load<I8x16>(from), I16x16));
}

template <class Vector>
inline void store(void* to, const Vector& vector) {
  std::memcpy(to, &vector, sizeof vector);
}

// A bit for each byte that a comparison has set.
inline uint32_t bits_of(I8x16 matches) {
#ifdef PYDFS_X86
  return _mm_movemask_epi8(reinterpret_cast<__m128i>(matches));
#elif defined(PYDFS_ARM)
  const uint8x16_t places = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  const uint8x16_t bits = vandq_u8(vcltzq_s8(load<int8x16_t>(&matches)), places);
  return vaddv_u8(vget_low_u8(bits)) | uint32_t{vaddv_u8(vget_high_u8(bits))} << 8;
#else
  uint32_t bits = 0;
  for (int lane = 0; lane < 16; ++lane) bits |= uint32_t{matches[lane] < 0} << lane;
  return bits;
#endif
}

// The same for sixteen wider lanes.
inline uint32_t bits_of(const I16x16& matches) {
#ifdef PYDFS_X86
  __m128i halves[2];
  store(halves, matches);
  return _mm_movemask_epi8(_mm_packs_epi16(halves[0], halves[1]));
#else
  return bits_of(__builtin_convertvector(matches, I8x16));
#endif
}

// The sum of all the lanes of some vectors.
class LaneSum {
 public:
#ifdef PYDFS_X86
  void add(I8x16 vector) {
    halves_ += _mm_sad_epu8(reinterpret_cast<__m128i>(vector ^ -128), __m128i{});
    total_ -= 16 * 128;
  }
  int32_t value() const {
    return total_ + _mm_cvtsi128_si32(halves_ + _mm_unpackhi_epi64(halves_, halves_));
  }

 private:
  __m128i halves_{};
#elif defined(PYDFS_ARM)
  void add(I8x16 vector) { sums_ = vpadalq_s16(sums_, vpaddlq_s8(load<int8x16_t>(&vector))); }
  int32_t value() const { return total_ + vaddvq_s32(sums_); }

 private:
  int32x4_t sums_{};
#else
  void add(I8x16 vector) {
    for (int lane = 0; lane < 16; ++lane) total_ += vector[lane];
  }
  int32_t value() const { return total_; }

 private:
#endif
  int32_t total_ = 0;
};

// All ones or all zeros. The compiler cannot see through it, and so cannot make a branch of it.
inline int32_t mask_if(bool condition) {
  int32_t mask = -int32_t{condition};
  asm("" : "+r"(mask));
  return mask;
}

// The position of the highest set bit, from 1; 0 if there is none.
inline int bit_width(uint64_t bits) { return 64 - __builtin_clzll(bits | 1) + mask_if(bits == 0); }

#ifdef PYDFS_X86
template <class Kernel>
PYDFS_AVX2 __attribute__((flatten)) auto run_with_avx2(const Kernel& kernel) {
  return kernel();
}
#endif

// Runs `kernel`, with all that it calls inlined, on AVX2 if the CPU has it.
template <class Kernel>
auto vectorised(const Kernel& kernel) {
#ifdef PYDFS_X86
  if (instructions() >= kAvx2) return run_with_avx2(kernel);
#endif
  return kernel();
}

}  // namespace pydfs
