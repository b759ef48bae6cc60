// The int8-quantized arithmetic of a dense network. Every instruction set gives the very same
// numbers, and reference.cpp says what they are.
//
// A byte of a vector holds a signed value plus 128. Lists of rows are lists of pointers, so that a
// kernel can work on any choice of words.
#pragma once

#include <cstddef>
#include <cstdint>

#include "platform/cpu.h"

namespace pydfs {

constexpr int kPanel = 32;  // Outputs come in whole multiples of this,
constexpr int kQuad = 4;    // and inputs of this.
constexpr uint8_t kZeroByte = 128;
constexpr int16_t kLowestScore = -32768, kHighestScore = 32767;

constexpr int in_panels(int outputs) { return (outputs + kPanel - 1) / kPanel * kPanel; }

struct ShortSums;

// Weights are from -64 to 63, so that two products with bytes fit sixteen bits. They come in blocks
// of a panel by a quad, and training prunes many blocks to zero.
struct Matrix {
  const int8_t* weights;
  const int32_t* bias;  // with the rounding, and less the 128 of each input
  int inputs, outputs, shift;
  // For each panel, the first input of each block that may not be zero, and then `inputs`.
  const uint16_t* blocks;
  int blocks_stride;                      // 0 if all the panels share one list
  const ShortSums* short_sums = nullptr;  // worth planning only for weights that last

  const uint16_t* blocks_of(int output) const { return blocks + output / kPanel * blocks_stride; }
  static size_t place(int inputs, int output, int input) {
    return (size_t(output / kPanel) * inputs + input / kQuad * kQuad) * kPanel +
           output % kPanel * kQuad + input % kQuad;
  }
};

struct Rows {
  const uint8_t* const* rows = nullptr;
  int width = 0;
};

// A word has a score for each side and length of arc into it, and one for the root.
constexpr int kSideBins = 7, kRootBin = 2 * kSideBins, kArcBins = kRootBin + 1;
constexpr int kFarOffset = 11;
// `offset` is the head's place less the word's.
constexpr int arc_bin(int offset) {
  constexpr uint8_t kByLength[kFarOffset + 1] = {0, 0, 1, 2, 3, 4, 4, 5, 5, 5, 5, 6};
  const int length = offset < 0 ? -offset : offset;
  return kByLength[length < kFarOffset ? length : kFarOffset] + (offset > 0) * kSideBins;
}

// tanh(x) is a polynomial in z = x / 2.666, with z in 32768ths and the rest in 8192ths. It is
// within 0.012. A cell lies within 1 of 0, where two terms in 32768ths are enough.
constexpr int16_t kTanhTerms[] = {20811, -32760, 32036, -11912}, kCellTerms[] = {31967, -7161};
constexpr int16_t kTanhFactor = 12, kGateFactor = kTanhFactor / 2;  // from 1024ths to z
constexpr int kGateByteShift = 6;                                   // from 16ths to 1024ths

struct Best {
  int choice;
  bool has_rival;
};

struct Kernels {
  // Row i of `out` is the matrix times row i of `first` followed by row i of `second`, shifted.
  void (*multiply)(const Matrix& matrix, Rows first, Rows second, int count, int16_t* out);

  // Adds each value to its byte in `addends`, or to zero if that is null; nothing ends below
  // `floor`.
  void (*to_bytes)(const int16_t* values, int width, int count, const uint8_t* const* addends,
                   uint8_t floor, uint8_t* const* out);

  // One step of some LSTMs. A row of `gates` has the forget gates, new values and output gates in
  // 1024ths, and one of `addends`, unless that is null, has more of each in 16ths.
  void (*step_cells)(const int16_t* gates, int width, int count, const uint8_t* const* addends,
                     int16_t* cells, uint8_t* const* out);

  // Lists `first` plus the place of each other word whose product plus its bin's score is within
  // `reach` of the best head's, the root's included; and the word before, so that there is always a
  // tree. `products` and `scratch` are in whole panels, and `heads` needs a panel to spare.
  int (*list_heads)(const int16_t* products, const int16_t* bins, int words, int word,
                    int16_t reach, int first, int16_t* scratch, uint16_t* heads);

  // The first of the highest scores, each held under its ceiling; and whether another is within
  // `margin` of it. `size` is in whole panels.
  Best (*find_best)(const int16_t* scores, const int16_t* ceilings, int size, int16_t margin);
};

// The CPU must support that level.
const Kernels& kernels_for(Instructions level);

extern const Kernels kReferenceKernels, kAvx2Kernels, kAvxVnniKernels, kAvx512Kernels, kAmxKernels,
    kNeonKernels, kNeonDotKernels;

}  // namespace pydfs
