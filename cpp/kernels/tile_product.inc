// The matrix product on AMX's tiles. The file that includes this has AVX-512's kernels.

constexpr int kMostTileInputs = 8 * kTileBytes;
// Under these, claiming and filling the tiles costs more than they save.
constexpr int kFewestTileRows = 6, kFewestTileProducts = 1 << 16;

// Where a block of inputs starts. The last is moved back so as to end with the weights.
inline int block_start(int block, int inputs) {
  return std::min(block * kTileBytes, inputs - kTileBytes);
}

inline uint64_t lanes_between(int first, int end) {
  const auto under = [](int lane) {
    return lane <= 0 ? 0 : lane >= kTileBytes ? ~uint64_t{0} : (uint64_t{1} << lane) - 1;
  };
  return under(end) & ~under(first);
}

// Inputs that the block before has too are zero.
KERNEL inline void gather_block(int block, Rows first, Rows second, int top, int count,
                                uint8_t (*to)[kTileBytes]) {
  const int inputs = first.width + second.width, start = block_start(block, inputs);
  const int fresh = block * kTileBytes - start, border = first.width - start;
  const uint64_t of_first = lanes_between(fresh, border),
                 of_second = lanes_between(std::max(fresh, border), kTileBytes);
  for (int row = 0; row < count; ++row) {
    __m512i bytes = _mm512_setzero_si512();
    if (of_first) bytes = _mm512_maskz_loadu_epi8(of_first, first.rows[top + row] + start);
    if (of_second) {
      const auto from = reinterpret_cast<uintptr_t>(second.rows[top + row]) - border;
      bytes = _mm512_mask_loadu_epi8(bytes, of_second, reinterpret_cast<const void*>(from));
    }
    _mm512_store_si512(to[row], bytes);
  }
}

KERNEL void multiply_tiles(const Matrix& matrix, Rows first, Rows second, int count, int16_t* out) {
  const int inputs = matrix.inputs, outputs = matrix.outputs, shift = matrix.shift;
  if (inputs < kTileBytes || inputs > kMostTileInputs || count < kFewestTileRows ||
      int64_t{count} * inputs * outputs < kFewestTileProducts) {
    return multiply(matrix, first, second, count, out);
  }
  const int blocks = (inputs + kTileBytes - 1) / kTileBytes;
  alignas(64) uint8_t left[kMostTileInputs / kTileBytes][Tiles::kRows][kTileBytes];
  alignas(64) int32_t sums[Tiles::kRows][kPanel];
  Tiles tiles;
  for (int top = 0; top < count; top += Tiles::kRows) {
    const int rows = std::min(count - top, Tiles::kRows);
    const bool is_tall = rows > kTileHeight;
    for (int block = 0; block < blocks; ++block)
      gather_block(block, first, second, top, rows, left[block]);
    // A panel's sums are narrowed while the tiles work on the next.
    for (int output = 0; output <= outputs; output += kPanel) {
      if (output < outputs) tiles.start(matrix.bias + output, is_tall);
      for (int block = 0; output < outputs && block < blocks; ++block) {
        const size_t place = Matrix::place(inputs, output, block_start(block, inputs));
        tiles.add(left[block], matrix.weights + place, kPanel * kQuad, is_tall);
      }
      int16_t* to = out + size_t(top) * outputs;
      for (int row = 0; output > 0 && row < rows; ++row, to += outputs) {
        write(to + output - kPanel, narrowed(read<Sums>(sums[row]) >> shift,
                                             read<Sums>(sums[row] + kPanel / 2) >> shift));
      }
      if (output < outputs) tiles.finish(sums, is_tall);
    }
  }
}
