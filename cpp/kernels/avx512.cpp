#include "kernels/kernels.h"

#ifdef PYDFS_X86
#include <immintrin.h>

#include <algorithm>

#include "kernels/tiles.h"

#define KERNEL PYDFS_AVX512

namespace pydfs {
namespace {

constexpr int kWords = 32, kTileRows = 8;
using Words = int16_t __attribute__((vector_size(64)));
using Sums = int32_t __attribute__((vector_size(64)));

KERNEL inline Sums add_products(Sums sums, Sums bytes, Sums weights) {
  return Sums(_mm512_dpbusd_epi32(__m512i(sums), __m512i(bytes), __m512i(weights)));
}
KERNEL inline Words plus(Words a, Words b) {
  return Words(_mm512_adds_epi16(__m512i(a), __m512i(b)));
}
KERNEL inline Words times(Words a, Words b) {
  return Words(_mm512_mulhrs_epi16(__m512i(a), __m512i(b)));
}
// The masked forms with every lane on are the plain instructions, less GCC 12's false warnings.
KERNEL inline Words narrowed(Sums low, Sums high) {
  const __m512i packed = _mm512_packs_epi32(__m512i(low), __m512i(high));
  return Words(
      _mm512_maskz_permutexvar_epi64(0xFF, _mm512_set_epi64(7, 5, 3, 1, 6, 4, 2, 0), packed));
}
KERNEL inline Words widened(const uint8_t* bytes) {
  return Words(_mm512_cvtepu8_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes))));
}
KERNEL inline void write_bytes(uint8_t* to, Words words) {
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(to),
                      _mm512_maskz_cvtepi16_epi8(~0u, __m512i(words)));
}
KERNEL inline Words picked(const int16_t* eight, Words picks) {
  const __m128i table = _mm_loadu_si128(reinterpret_cast<const __m128i*>(eight));
  return Words(_mm512_shuffle_epi8(_mm512_maskz_broadcast_i32x4(0xFFFF, table), __m512i(picks)));
}
KERNEL inline int16_t greatest(Words words) {
  const __m256i half = _mm256_max_epi16(_mm512_maskz_extracti64x4_epi64(0xF, __m512i(words), 0),
                                        _mm512_maskz_extracti64x4_epi64(0xF, __m512i(words), 1));
  const __m128i eight =
      _mm_max_epi16(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
  return int16_t(_mm_cvtsi128_si32(_mm_minpos_epu16(eight ^ _mm_set1_epi16(0x7FFF))) ^ 0x7FFF);
}
KERNEL inline uint32_t above(Words a, Words b) {
  return _mm512_cmpgt_epi16_mask(__m512i(a), __m512i(b));
}
KERNEL inline int write_chosen(uint16_t* to, Words places, uint32_t chosen) {
  _mm512_storeu_si512(to, _mm512_maskz_compress_epi16(chosen, __m512i(places)));
  return __builtin_popcount(chosen);
}

#include "kernels/vector_kernels.inc"
// After those, which it falls back on.
#include "kernels/tile_product.inc"

}  // namespace

const Kernels kAvx512Kernels = kVectorKernels;
const Kernels kAmxKernels = {multiply_tiles, to_bytes, step_cells, list_heads, find_best};

}  // namespace pydfs
#endif
