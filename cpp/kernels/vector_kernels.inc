// The kernels, written once for any vectors. The file that includes this defines, besides the
// operations used below: KERNEL, its target attribute; `Words`, a vector of kWords 16-bit lanes;
// `Sums`, one of the same size with 32-bit lanes; and kTileRows, as many rows as registers allow.

template <class Vector>
KERNEL inline Vector read(const void* from) {
  Vector vector;
  __builtin_memcpy(&vector, from, sizeof vector);
  return vector;
}
KERNEL inline void write(void* to, Words words) { __builtin_memcpy(to, &words, sizeof words); }
KERNEL inline Words all(int16_t value) { return Words{} + value; }
KERNEL inline Words greater(Words a, Words b) { return a > b ? a : b; }
KERNEL inline Words lesser(Words a, Words b) { return a < b ? a : b; }

// A row's sums for kWords outputs. Named members, unlike an array, stay in registers.
template <int kRows>
struct Tile {
  Sums low, high;
  const uint8_t* inputs;
  Tile<kRows - 1> rest;

  KERNEL void start(Sums low_bias, Sums high_bias) {
    low = low_bias, high = high_bias;
    rest.start(low_bias, high_bias);
  }
  KERNEL void aim(const uint8_t* const* rows) { inputs = *rows, rest.aim(rows + 1); }
  KERNEL void add(size_t at, Sums low_weights, Sums high_weights) {
    const Sums quad = Sums{} + read<int32_t>(inputs + at);
    low = add_products(low, quad, low_weights), high = add_products(high, quad, high_weights);
    rest.add(at, low_weights, high_weights);
  }
  KERNEL void finish(int shift, int16_t* out, size_t stride) const {
    write(out, narrowed(low >> shift, high >> shift));
    rest.finish(shift, out + stride, stride);
  }
};
template <>
struct Tile<0> {
  KERNEL void start(Sums, Sums) {}
  KERNEL void aim(const uint8_t* const*) {}
  KERNEL void add(size_t, Sums, Sums) {}
  KERNEL void finish(int, int16_t*, size_t) const {}
};

// Moves `block` on to the input `end`. The tile's rows start at the input `first`.
template <class AnyTile>
KERNEL inline void add_blocks(AnyTile& tile, const int8_t* panel, const uint16_t*& block,
                              size_t first, size_t end) {
  for (size_t input; (input = *block) < end; ++block) {
    const int8_t* weights = panel + input * kPanel;
    tile.add(input - first, read<Sums>(weights), read<Sums>(weights + sizeof(Sums)));
  }
}

template <int kRows>
KERNEL __attribute__((flatten, noinline)) void multiply_rows(const Matrix& matrix, int output,
                                                             const Rows* parts, int row, int end,
                                                             int16_t* out) {
  const int8_t* const panel = matrix.weights + Matrix::place(matrix.inputs, output, 0);
  const int32_t* bias = matrix.bias + output;
  const uint16_t* const blocks = matrix.blocks_of(output);
  const size_t stride = matrix.outputs;
  for (; row < end; row += kRows) {
    Tile<kRows> tile;
    tile.start(read<Sums>(bias), read<Sums>(bias + kWords / 2));
    const uint16_t* block = blocks;
    size_t first = 0;
    for (const Rows* part = parts; part->width != 0; first += (part++)->width) {
      tile.aim(part->rows + row);
      add_blocks(tile, panel, block, first, first + part->width);
    }
    tile.finish(matrix.shift, out + row * stride + output, stride);
  }
}

template <int kRows>
KERNEL void multiply_rest(const Matrix& matrix, int output, const Rows* parts, int row, int end,
                          int16_t* out) {
  if (end - row == kRows) return multiply_rows<kRows>(matrix, output, parts, row, end, out);
  if constexpr (kRows > 1) multiply_rest<kRows - 1>(matrix, output, parts, row, end, out);
}

// A panel's weights stay in the nearest cache while all the rows pass them.
KERNEL void multiply(const Matrix& matrix, Rows first, Rows second, int count, int16_t* out) {
  const Rows parts[] = {first, second, {}};
  const int whole = count / kTileRows * kTileRows;
  for (int output = 0; output < matrix.outputs; output += kWords) {
    if (whole > 0) multiply_rows<kTileRows>(matrix, output, parts, 0, whole, out);
    if (whole < count) multiply_rest<kTileRows - 1>(matrix, output, parts, whole, count, out);
  }
}

KERNEL void to_bytes(const int16_t* values, int width, int count, const uint8_t* const* addends,
                     uint8_t floor, uint8_t* const* out) {
  for (int row = 0; row < count; ++row) {
    const uint8_t* addend = addends ? addends[row] : nullptr;
    uint8_t* bytes = out[row];
    for (int at = 0; at < width; at += kWords, values += kWords) {
      const Words sum = plus(read<Words>(values), addend ? widened(addend + at) : all(kZeroByte));
      write_bytes(bytes + at, lesser(greater(sum, all(floor)), all(255)));
    }
  }
}

template <int16_t kFactor>
KERNEL inline Words squashed(Words value) {
  const Words z = lesser(greater(value, all(-32767 / kFactor)), all(32767 / kFactor)) * kFactor;
  const Words square = times(z, z);
  Words sum = kTanhTerms[2] + times(all(kTanhTerms[3]), square);
  sum = kTanhTerms[1] + times(sum, square);
  return times(kTanhTerms[0] + times(sum, square), z);
}

KERNEL inline Words gate_input(const int16_t* gates, const uint8_t* addend, int at) {
  if (!addend) return read<Words>(gates + at);
  return plus(read<Words>(gates + at), (widened(addend + at) - kZeroByte) * (1 << kGateByteShift));
}

KERNEL void step_cells(const int16_t* gates, int width, int count, const uint8_t* const* addends,
                       int16_t* cells, uint8_t* const* out) {
  for (int row = 0; row < count; ++row, gates += 3 * width, cells += width) {
    const uint8_t* addend = addends ? addends[row] : nullptr;
    uint8_t* states = out[row];
    for (int at = 0; at < width; at += kWords) {
      const Words forget = 8192 + squashed<kGateFactor>(gate_input(gates, addend, at));
      const Words value = squashed<kTanhFactor>(gate_input(gates, addend, width + at));
      const Words shown = 8192 + squashed<kGateFactor>(gate_input(gates, addend, 2 * width + at));
      const Words cell = value + times(2 * (read<Words>(cells + at) - value), forget), z = 4 * cell;
      write(cells + at, cell);
      const Words state = times(kCellTerms[0] + times(all(kCellTerms[1]), times(z, z)), z);
      write_bytes(states + at, kZeroByte + times(times(state, shown), all(256)));
    }
  }
}

// By offset, from far enough to the left for a whole vector: which two bytes of a side's bins to
// take, or none.
struct BinPicks {
  static constexpr int kFirst = -kFarOffset - kPanel, kSize = 2 * (kFarOffset + kPanel);
  uint16_t left[kSize] = {}, right[kSize] = {};
  int16_t counting[kPanel] = {};

  constexpr BinPicks() {
    for (int at = 0; at < kSize; ++at) {
      const int offset = at + kFirst, pick = 0x0100 + 0x0202 * (arc_bin(offset) % kSideBins);
      left[at] = uint16_t(offset < 0 ? pick : 0x8080);
      right[at] = uint16_t(offset > 0 ? pick : 0x8080);
    }
    for (int at = 0; at < kPanel; ++at) counting[at] = int16_t(at);
  }
};
constexpr BinPicks kBinPicks;

KERNEL int list_heads(const int16_t* products, const int16_t* bins, int words, int word,
                      int16_t reach, int first, int16_t* scores, uint16_t* heads) {
  Words top = all(bins[kRootBin]), places = read<Words>(kBinPicks.counting);
  for (int at = 0; at < words; at += kWords, places += kWords) {
    int offset = at - word < BinPicks::kFirst ? BinPicks::kFirst : at - word;
    offset = (offset > kFarOffset ? kFarOffset : offset) - BinPicks::kFirst;
    const Words bias = picked(bins, read<Words>(kBinPicks.left + offset)) |
                       picked(bins + kSideBins, read<Words>(kBinPicks.right + offset));
    Words score = plus(read<Words>(products + at), bias);
    score = places < int16_t(words) ? score : all(kLowestScore);
    score = places != int16_t(word) ? score : all(kLowestScore);
    write(scores + at, score);
    top = greater(top, score);
  }
  const Words floor = plus(all(greatest(top)), all(int16_t(-reach)));
  int count = 0;
  places = read<Words>(kBinPicks.counting) + int16_t(first);
  for (int at = 0; at < words; at += kWords, places += kWords) {
    const uint32_t before = unsigned(word - 1 - at) < kWords ? 1u << (word - 1 - at) : 0;
    count += write_chosen(heads + count, places, before | above(read<Words>(scores + at), floor));
  }
  return count;
}

KERNEL Best find_best(const int16_t* scores, const int16_t* ceilings, int size, int16_t margin) {
  Words top = all(kLowestScore);
  for (int at = 0; at < size; at += kWords)
    top = greater(top, lesser(read<Words>(scores + at), read<Words>(ceilings + at)));
  top = all(greatest(top));
  const Words floor = plus(top, all(int16_t(-margin)));
  int choice = 0, close = 0;
  for (int at = size - kWords; at >= 0; at -= kWords) {
    const Words score = lesser(read<Words>(scores + at), read<Words>(ceilings + at));
    const int lane = __builtin_ctzll(~uint64_t{above(top, score)});
    choice += (at + lane - choice) & -int{lane < kWords};
    close += __builtin_popcount(above(score, floor));
  }
  return {choice, close > 1};
}

constexpr Kernels kVectorKernels = {multiply, to_bytes, step_cells, list_heads, find_best};
