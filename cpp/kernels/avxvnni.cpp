#include "kernels/kernels.h"

#ifdef PYDFS_X86
#include <immintrin.h>

#define KERNEL PYDFS_AVXVNNI

namespace pydfs {
namespace {

#include "kernels/avx2_operations.inc"

constexpr int kTileRows = 6;

KERNEL inline Sums add_products(Sums sums, Sums bytes, Sums weights) {
  return Sums(_mm256_dpbusd_avx_epi32(__m256i(sums), __m256i(bytes), __m256i(weights)));
}

#include "kernels/vector_kernels.inc"

}  // namespace

const Kernels kAvxVnniKernels = kVectorKernels;

}  // namespace pydfs
#endif
