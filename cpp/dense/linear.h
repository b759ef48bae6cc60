#pragma once

#include <string>

#include "base/archive.h"
#include "base/buffer.h"
#include "kernels/short_sums.h"

namespace pydfs {

// A matrix as a model stores it: `NAME.weights` with a row for each output, and `NAME.bias`.
struct StoredMatrix {
  // Throws ModelError.
  StoredMatrix(const Archive& archive, const std::string& name, int outputs, int inputs,
               bool has_bias = true);
  StoredMatrix(Span<const int8_t> weights, Span<const int32_t> bias, int outputs)
      : weights(weights), bias(bias), outputs(outputs), inputs(int(weights.size()) / outputs) {}
  StoredMatrix rows(int first, int count) const;

  Span<const int8_t> weights;
  Span<const int32_t> bias;  // empty for none
  int outputs, inputs;
};

// One or two stored matrices side by side, in the order that the kernels read.
class Linear {
 public:
  Linear() = default;
  // A sum is shifted right by `shift` bits to give an output.
  Linear(std::initializer_list<StoredMatrix> parts, int shift);

  Matrix matrix() const {
    return {weights_.data(), bias_.data(),        inputs_,           outputs(), shift_,
            blocks_.data(),  inputs_ / kQuad + 1, short_sums_.data()};
  }
  int outputs() const { return static_cast<int>(bias_.size()); }
  // Blocks of zeros take none.
  size_t multiplications() const { return multiplications_; }

 private:
  void list_blocks();

  Buffer<int8_t> weights_;
  Buffer<int32_t> bias_;
  std::vector<uint16_t> blocks_;
  std::vector<ShortSums> short_sums_;
  int inputs_ = 0, shift_ = 0;
  size_t multiplications_ = 0;
};

}  // namespace pydfs
