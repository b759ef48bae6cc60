// The product for AVX2 of a matrix that has ShortSums.

using Lanes = uint16_t __attribute__((vector_size(32)));  // On the way, a sum may wrap around.

KERNEL inline Sums joined(Lanes lanes) {
  return Sums(_mm256_madd_epi16(__m256i(lanes), _mm256_set1_epi16(1)));
}

KERNEL inline Lanes added(Lanes lanes, __m256i bytes, Sums weights) {
  lanes += Lanes(_mm256_maddubs_epi16(bytes, __m256i(weights)));
  asm("" : "+x"(lanes));  // Otherwise GCC holds the products back, and spills them.
  return lanes;
}

template <int kRows>
struct ShortTile {
  Lanes low, high;
  const uint8_t* inputs;
  ShortTile<kRows - 1> rest;

  KERNEL void start(Lanes low_start, Lanes high_start) {
    low = low_start, high = high_start;
    rest.start(low_start, high_start);
  }
  KERNEL void aim(const uint8_t* const* rows) { inputs = *rows, rest.aim(rows + 1); }
  KERNEL void add(size_t at, Sums low_weights, Sums high_weights) {
    // The broadcast of a float, unlike that of an integer, takes no arithmetic unit on AMD.
    const __m256i quad = __m256i(_mm256_set1_ps(read<float>(inputs + at)));
    low = added(low, quad, low_weights), high = added(high, quad, high_weights);
    rest.add(at, low_weights, high_weights);
  }
  // Each row's sums so far are `step` further on in `from`.
  KERNEL void widen(const int32_t* from, size_t step, int32_t* to) const {
    write(to, Words(read<Sums>(from) + joined(low)));
    write(to + kWords / 2, Words(read<Sums>(from + kWords / 2) + joined(high)));
    rest.widen(from + step, step, to + kWords);
  }
  KERNEL void finish(const int32_t* from, size_t step, Sums shift, int16_t* out,
                     size_t stride) const {
    write(out, narrowed((read<Sums>(from) + joined(low)) >> shift,
                        (read<Sums>(from + kWords / 2) + joined(high)) >> shift));
    rest.finish(from + step, step, shift, out + stride, stride);
  }
};
template <>
struct ShortTile<0> {
  KERNEL void start(Lanes, Lanes) {}
  KERNEL void aim(const uint8_t* const*) {}
  KERNEL void add(size_t, Sums, Sums) {}
  KERNEL void widen(const int32_t*, size_t, int32_t*) const {}
  KERNEL void finish(const int32_t*, size_t, Sums, int16_t*, size_t) const {}
};

template <int kRows>
KERNEL __attribute__((flatten, noinline)) void short_rows(const Matrix& matrix, int output,
                                                          const Rows* parts, int row, int end,
                                                          int16_t* out) {
  const int8_t* const panel = matrix.weights + Matrix::place(matrix.inputs, output, 0);
  const ShortSums& plan = matrix.short_sums[output / kWords];
  const uint16_t* const blocks = matrix.blocks_of(output);
  const size_t stride = matrix.outputs;
  const int border = parts[0].width;
  alignas(Sums) int32_t wide[kRows * kWords];
  for (; row < end; row += kRows) {
    ShortTile<kRows> tile;
    const uint16_t* block = blocks;
    const int32_t* sums = plan.bias;
    size_t first = 0, step = 0;
    tile.aim(parts[0].rows + row);
    for (const ShortSums::Run* run = plan.runs.data();; ++run, sums = wide, step = kWords) {
      tile.start(read<Lanes>(run->starts), read<Lanes>(run->starts + kWords));
      if (first == 0 && run->end > border) {
        add_blocks(tile, panel, block, 0, border);
        first = border, tile.aim(parts[1].rows + row);
      }
      add_blocks(tile, panel, block, first, run->end);
      if (run == &plan.runs.back()) break;
      tile.widen(sums, step, wide);
    }
    tile.finish(sums, step, Sums{} + matrix.shift, out + row * stride + output, stride);
  }
}

template <int kRows>
KERNEL void short_rest(const Matrix& matrix, int output, const Rows* parts, int row, int end,
                       int16_t* out) {
  if (end - row == kRows) return short_rows<kRows>(matrix, output, parts, row, end, out);
  if constexpr (kRows > 1) short_rest<kRows - 1>(matrix, output, parts, row, end, out);
}

KERNEL void multiply_short(const Matrix& matrix, Rows first, Rows second, int count, int16_t* out) {
  if (!matrix.short_sums) return multiply(matrix, first, second, count, out);
  constexpr int kRows = 6;
  const Rows parts[] = {first, second};
  const int whole = count / kRows * kRows;
  for (int output = 0; output < matrix.outputs; output += kWords) {
    if (whole > 0) short_rows<kRows>(matrix, output, parts, 0, whole, out);
    if (whole < count) short_rest<kRows - 1>(matrix, output, parts, whole, count, out);
  }
}
