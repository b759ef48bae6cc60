// The forward and backward passes of a student's bidirectional LSTM on a CPU. Other devices use the
// PyTorch version in pydfs/_train/student/lstm.py, and bench/lstm_kernel.py times the two.
#pragma once

#include <vector>

#include "base/span.h"
#include "train/dense/products.h"

namespace pydfs {

// Words come sentence by sentence. A word's gates are its forget gates, new values and output gates
// going forwards, then going backwards, and the rows of the recurrent weights are in that order.
class Recurrence {
 public:
  // `width` is a multiple of kProductColumns.
  Recurrence(Span<const int64_t> lengths, size_t width);

  size_t words() const { return words_; }
  size_t width() const { return width_; }

  // `gates` holds the inputs' contribution, and is overwritten with the gates' activations. The
  // other arrays are outputs, with two values for each word and cell. `before` gets the previous
  // state that each word read.
  void forward(const float* weights, float* gates, float* cells, float* states, float* before);

  // Overwrites the activations in `gates` with the gradient at the gates' inputs.
  void backward(const float* weights, const float* cells, const float* state_gradient,
                float* gates);

 private:
  struct Sentence {
    size_t start, length;
    size_t word(size_t side, size_t step) const {
      return start + (side ? length - 1 - step : step);
    }
  };
  size_t count_reaching(size_t step) const;

  std::vector<Sentence> sentences_;  // the longest first
  size_t words_ = 0, width_;
};

}  // namespace pydfs
