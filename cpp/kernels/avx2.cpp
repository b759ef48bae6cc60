#include "kernels/kernels.h"

#ifdef PYDFS_X86
#include <immintrin.h>

#include <algorithm>

#include "kernels/short_sums.h"

#define KERNEL PYDFS_AVX2

namespace pydfs {
namespace {

#include "kernels/avx2_operations.inc"

constexpr int kTileRows = 5;

KERNEL inline Sums add_products(Sums sums, Sums bytes, Sums weights) {
  const __m256i pairs = _mm256_maddubs_epi16(__m256i(bytes), __m256i(weights));
  return sums + Sums(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}

#include "kernels/vector_kernels.inc"
// After those, which it falls back on.
#include "kernels/short_product.inc"

}  // namespace

const Kernels kAvx2Kernels = {multiply_short, to_bytes, step_cells, list_heads, find_best};

}  // namespace pydfs
#endif
