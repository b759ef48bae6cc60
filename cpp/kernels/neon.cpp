#include "kernels/kernels.h"

#ifdef PYDFS_ARM
#include <arm_neon.h>

#define KERNEL  // Every 64-bit Arm CPU has NEON.

namespace pydfs {
namespace {

constexpr int kWords = 8, kTileRows = 8;
using Words = int16_t __attribute__((vector_size(16)));
using Sums = int32_t __attribute__((vector_size(16)));

inline Words plus(Words a, Words b) { return vqaddq_s16(a, b); }
inline Words times(Words a, Words b) { return vqrdmulhq_s16(a, b); }
inline Words narrowed(Sums low, Sums high) { return vqmovn_high_s32(vqmovn_s32(low), high); }
inline Words widened(const uint8_t* bytes) { return Words(vmovl_u8(vld1_u8(bytes))); }
inline void write_bytes(uint8_t* to, Words words) { vst1_u8(to, vqmovun_s16(words)); }
inline Words picked(const int16_t* eight, Words picks) {
  return Words(vqtbl1q_u8(uint8x16_t(vld1q_s16(eight)), uint8x16_t(picks)));
}
inline int16_t greatest(Words words) { return vmaxvq_s16(words); }
inline uint32_t above(Words a, Words b) {
  return vaddvq_u16(vcgtq_s16(a, b) & uint16x8_t{1, 2, 4, 8, 16, 32, 64, 128});
}
inline int write_chosen(uint16_t* to, Words places, uint32_t chosen) {
  int count = 0;
  for (; chosen != 0; chosen &= chosen - 1) to[count++] = places[0] + __builtin_ctz(chosen);
  return count;
}

inline Sums add_products(Sums sums, Sums bytes, Sums weights) {
  const int16x8_t inputs = int16x8_t(vmovl_u8(vget_low_u8(uint8x16_t(bytes))));
  const int16x8_t low = vmovl_s8(vget_low_s8(int8x16_t(weights)));
  const int16x8_t high = vmovl_high_s8(int8x16_t(weights));
  return vpadalq_s16(sums, vpaddq_s16(inputs * low, inputs * high));
}

#include "kernels/vector_kernels.inc"

#ifdef PYDFS_NEON_DOT

constexpr int kDotRows = 4, kDotVectors = 4, kDotOutputs = 4 * kDotVectors;
constexpr int kQuadBytes = kPanel * kQuad;

// Dot products take signed bytes, so each input is used less 128, and the bias makes up for it.
PYDFS_NEON_DOT inline void find_bias(const Matrix& matrix, int output, int32x4_t* bias) {
  int32x4_t totals[kDotVectors] = {};
  for (const uint16_t* block = matrix.blocks_of(output); *block < matrix.inputs; ++block) {
    const int8_t* weights = matrix.weights + Matrix::place(matrix.inputs, output, *block);
#pragma GCC unroll 4
    for (int part = 0; part < kDotVectors; ++part)
      totals[part] = vdotq_s32(totals[part], vld1q_s8(weights + 16 * part), vdupq_n_s8(-128));
  }
#pragma GCC unroll 4
  for (int part = 0; part < kDotVectors; ++part)
    bias[part] = vld1q_s32(matrix.bias + output + 4 * part) - totals[part];
}

// Adds the products of one quad of each row's inputs.
template <int kLane, int kRows>
PYDFS_NEON_DOT inline void add_dots(int32x4_t (&sums)[kRows][kDotVectors], const int8x16_t* inputs,
                                    const int8_t* weights) {
#pragma GCC unroll 4
  for (int part = 0; part < kDotVectors; ++part) {
    const int8x16_t four = vld1q_s8(weights + kLane * kQuadBytes + 16 * part);
#pragma GCC unroll 4
    for (int row = 0; row < kRows; ++row)
      sums[row][part] = vdotq_laneq_s32(sums[row][part], four, inputs[row], kLane);
  }
}

template <int kRows>
PYDFS_NEON_DOT __attribute__((flatten, noinline)) void dot_rows(const Matrix& matrix, int output,
                                                                const int32x4_t* bias,
                                                                const Rows* parts, int first,
                                                                int16_t* out) {
  int32x4_t sums[kRows][kDotVectors];
#pragma GCC unroll 16
  for (int at = 0; at < kRows * kDotVectors; ++at)
    sums[at / kDotVectors][at % kDotVectors] = bias[at % kDotVectors];
  const int8_t* const panel = matrix.weights + Matrix::place(matrix.inputs, output, 0);
  const uint16_t* block = matrix.blocks_of(output);
  int start = 0;
  for (const Rows* part = parts; part->width != 0; start += (part++)->width) {
    const uint8_t* const* rows = part->rows + first;
    const int end = start + part->width;
    int8x16_t inputs[kRows];
    while (*block < end) {
      const int8_t* weights = panel + *block * kPanel;
      const int at = *block - start, fourth = *block + 3 * kQuad;
      if (fourth < end && block[3] == fourth) {  // Four blocks in a row share their loads.
#pragma GCC unroll 4
        for (int row = 0; row < kRows; ++row) inputs[row] = read<int8x16_t>(rows[row] + at) ^ -128;
        add_dots<0>(sums, inputs, weights), add_dots<1>(sums, inputs, weights);
        add_dots<2>(sums, inputs, weights), add_dots<3>(sums, inputs, weights);
        block += 4;
      } else {
#pragma GCC unroll 4
        for (int row = 0; row < kRows; ++row)
          inputs[row] = int8x16_t(vdupq_n_s32(read<int32_t>(rows[row] + at))) ^ -128;
        add_dots<0>(sums, inputs, weights);
        ++block;
      }
    }
  }
#pragma GCC unroll 8
  for (int at = 0; at < kRows * kDotVectors; at += 2) {
    const int row = at / kDotVectors, part = at % kDotVectors;
    write(out + size_t(first + row) * matrix.outputs + output + 4 * part,
          narrowed(sums[row][part] >> matrix.shift, sums[row][part + 1] >> matrix.shift));
  }
}

PYDFS_NEON_DOT void multiply_by_dots(const Matrix& matrix, Rows first, Rows second, int count,
                                     int16_t* out) {
  constexpr decltype(&dot_rows<1>) kByRows[kDotRows] = {dot_rows<1>, dot_rows<2>, dot_rows<3>,
                                                        dot_rows<4>};
  const Rows parts[] = {first, second, {}};
  for (int output = 0; output < matrix.outputs; output += kDotOutputs) {
    int32x4_t bias[kDotVectors];
    find_bias(matrix, output, bias);
    for (int row = 0; row < count; row += kDotRows) {
      const int rows = count - row < kDotRows ? count - row : kDotRows;
      kByRows[rows - 1](matrix, output, bias, parts, row, out);
    }
  }
}

constexpr Kernels with_dots(Kernels kernels) {
  kernels.multiply = multiply_by_dots;
  return kernels;
}

#endif

}  // namespace

const Kernels kNeonKernels = kVectorKernels;
#ifdef PYDFS_NEON_DOT
const Kernels kNeonDotKernels = with_dots(kVectorKernels);
#endif

}  // namespace pydfs
#endif
