#include "dense/linear.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace pydfs {

StoredMatrix::StoredMatrix(const Archive& archive, const std::string& name, int outputs, int inputs,
                           bool has_bias)
    : weights(archive.get<int8_t>(name + ".weights", size_t(outputs) * inputs)),
      bias(has_bias ? archive.get<int32_t>(name + ".bias", outputs) : Span<const int32_t>()),
      outputs(outputs),
      inputs(inputs) {
  uint8_t bits = 0;
  for (const int8_t weight : weights) bits |= uint8_t(weight + 64);
  const auto is_modest = [](int32_t value) { return value > -(1 << 28) && value < 1 << 28; };
  check_model(bits < 128 && std::all_of(bias.begin(), bias.end(), is_modest),
              name + " is out of range");
}

StoredMatrix StoredMatrix::rows(int first, int count) const {
  return {weights.slice(size_t(first) * inputs, size_t(count) * inputs),
          bias.empty() ? bias : bias.slice(first, count), count};
}

Linear::Linear(std::initializer_list<StoredMatrix> parts, int shift) : shift_(shift) {
  for (const StoredMatrix& part : parts) inputs_ += part.inputs;
  bias_.assign(in_panels(parts.begin()->outputs), 1 << (shift - 1));
  weights_.assign(bias_.size() * inputs_, 0);
  int first_input = 0;
  for (const StoredMatrix& part : parts) {
    for (int output = 0; output < part.outputs; ++output) {
      const int8_t* row = &part.weights[size_t(output) * part.inputs];
      int8_t* packed = &weights_[Matrix::place(inputs_, output, first_input)];
      for (int at = 0; at < part.inputs; at += kQuad)
        std::memcpy(packed + at * kPanel, row + at, kQuad);
      bias_[output] -= kZeroByte * std::accumulate(row, row + part.inputs, 0);
      if (!part.bias.empty()) bias_[output] += part.bias[output];
    }
    first_input += part.inputs;
  }
  list_blocks();
  short_sums_ = plan_short_sums(matrix());
}

void Linear::list_blocks() {
  constexpr int kBlock = kPanel * kQuad;
  constexpr int8_t kZeros[kBlock] = {};
  const int stride = matrix().blocks_stride;
  blocks_.assign(outputs() / kPanel * stride, static_cast<uint16_t>(inputs_));
  for (int output = 0; output < outputs(); output += kPanel) {
    uint16_t* next = &blocks_[output / kPanel * stride];
    for (int input = 0; input < inputs_; input += kQuad) {
      if (std::memcmp(&weights_[Matrix::place(inputs_, output, input)], kZeros, kBlock) == 0)
        continue;
      *next++ = static_cast<uint16_t>(input);
      multiplications_ += kBlock;
    }
  }
}

}  // namespace pydfs
