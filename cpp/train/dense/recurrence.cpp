#include "train/dense/recurrence.h"

#include <algorithm>

#include "kernels/kernels.h"

namespace pydfs {
namespace {

constexpr float kStateOne = 128;

// These are the parser's polynomials, so that training sees the same approximation errors.
float approximate_tanh(float value) {
  float z = value * (kTanhFactor / 32.0f);
  z = 0.5f * (__builtin_fabsf(z + 1) - __builtin_fabsf(z - 1));
  const float square = z * z;
  const float odd = kTanhTerms[1] + square * (kTanhTerms[2] + square * kTanhTerms[3]);
  return z * (kTanhTerms[0] + square * odd) * (1.0f / 8192);
}
float gate(float value) { return 0.5f + 0.5f * approximate_tanh(0.5f * value); }
float cell_tanh(float cell) {
  return cell * (kCellTerms[0] + kCellTerms[1] * cell * cell) * (1.0f / 32768);
}

void step_forward(size_t width, const float* __restrict sums, const float* __restrict last_cells,
                  float* __restrict forgets, float* __restrict values, float* __restrict outputs,
                  float* __restrict cells, float* __restrict states) {
  for (size_t at = 0; at < width; ++at) {
    forgets[at] = gate(forgets[at] + sums[at]);
    values[at] = approximate_tanh(values[at] + sums[width + at]);
    outputs[at] = gate(outputs[at] + sums[2 * width + at]);
    cells[at] = values[at] + forgets[at] * (last_cells[at] - values[at]);
    const float state = outputs[at] * cell_tanh(cells[at]) * kStateOne;
    states[at] = (state + kRounder - kRounder) * (1 / kStateOne);
  }
}

// The gradient at the states is `from_above` plus `from_next`.
void step_backward(size_t width, const float* __restrict from_above,
                   const float* __restrict from_next, const float* __restrict cells,
                   const float* __restrict last_cells, float* __restrict cell_gradient,
                   float* __restrict forgets, float* __restrict values, float* __restrict outputs) {
  for (size_t at = 0; at < width; ++at) {
    const float forget = forgets[at], value = values[at], output = outputs[at];
    const float state = from_above[at] + from_next[at], activated = cell_tanh(cells[at]);
    const float cell = cell_gradient[at] + state * output * (1 - activated * activated);
    forgets[at] = cell * (last_cells[at] - value) * forget * (1 - forget);
    values[at] = cell * (1 - forget) * (1 - value * value);
    outputs[at] = state * activated * output * (1 - output);
    cell_gradient[at] = cell * forget;
  }
}

}  // namespace

Recurrence::Recurrence(Span<const int64_t> lengths, size_t width) : width_(width) {
  for (const int64_t length : lengths) {
    if (length > 0) sentences_.push_back({words_, size_t(length)}), words_ += length;
  }
  std::stable_sort(sentences_.begin(), sentences_.end(),
                   [](const Sentence& a, const Sentence& b) { return a.length > b.length; });
}

size_t Recurrence::count_reaching(size_t step) const {
  return std::partition_point(sentences_.begin(), sentences_.end(),
                              [&](const Sentence& sentence) { return sentence.length > step; }) -
         sentences_.begin();
}

void Recurrence::forward(const float* weights, float* gates, float* cells, float* states,
                         float* before) {
  const size_t width = width_, rows = round_up(sentences_.size(), kProductRows);
  const std::vector<float> zeros(width);
  std::vector<float> sums(rows * 3 * width), last;
  Factor left, right;
  for (const size_t side : {0, 1}) {
    right.pack({weights + side * 3 * width * width, 3 * width, width, width, 1}, Factor::kRight);
    last.assign(rows * width, 0);
    for (size_t step = 0, count; (count = count_reaching(step)) > 0; ++step) {
      left.pack({last.data(), count, width, width, 1}, Factor::kLeft);
      left.times(right, sums.data());
      vectorised([&] {
        for (size_t row = 0; row < count; ++row) {
          const size_t at = (2 * sentences_[row].word(side, step) + side) * width;
          const float* last_cells =
              step == 0 ? zeros.data() : cells + (side ? at + 2 * width : at - 2 * width);
          float* own = gates + 3 * at;
          std::copy_n(&last[row * width], width, before + at);
          step_forward(width, &sums[row * 3 * width], last_cells, own, own + width, own + 2 * width,
                       cells + at, states + at);
          std::copy_n(states + at, width, &last[row * width]);
        }
      });
    }
  }
}

void Recurrence::backward(const float* weights, const float* cells, const float* state_gradient,
                          float* gates) {
  const size_t width = width_, rows = round_up(sentences_.size(), kProductRows);
  const std::vector<float> zeros(width);
  std::vector<float> gathered(rows * 3 * width), from_next, cell_gradient;
  Factor left, right;
  for (const size_t side : {0, 1}) {
    right.pack({weights + side * 3 * width * width, width, 3 * width, 1, width}, Factor::kRight);
    from_next.assign(rows * width, 0), cell_gradient.assign(rows * width, 0);
    for (size_t step = sentences_.empty() ? 0 : sentences_[0].length; step-- > 0;) {
      const size_t count = count_reaching(step);
      vectorised([&] {
        for (size_t row = 0; row < count; ++row) {
          const size_t at = (2 * sentences_[row].word(side, step) + side) * width;
          const float* last_cells =
              step == 0 ? zeros.data() : cells + (side ? at + 2 * width : at - 2 * width);
          float* own = gates + 3 * at;
          step_backward(width, state_gradient + at, &from_next[row * width], cells + at, last_cells,
                        &cell_gradient[row * width], own, own + width, own + 2 * width);
          std::copy_n(own, 3 * width, &gathered[row * 3 * width]);
        }
      });
      left.pack({gathered.data(), count, 3 * width, 3 * width, 1}, Factor::kLeft);
      left.times(right, from_next.data());
    }
  }
}

}  // namespace pydfs
