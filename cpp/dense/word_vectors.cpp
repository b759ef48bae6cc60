#include "dense/word_vectors.h"

#include <cstring>
#include <functional>

#include "base/prefetch.h"
#include "base/simd.h"

namespace pydfs {

WordVectors::WordVectors(const Network& network)
    : network_(network),
      width_(network.shape.vector),
      score_count_(network.word.outputs()),
      types_(network) {
  size_t widest = network.shape.entity;
  for (const Network::Layer& layer : network.layers)
    widest = std::max<size_t>(widest, layer.lstm.width);
  zeros_.assign(widest, kZeroByte);
  cells_.resize(kAtOnce * widest);
  sums_.resize(kAtOnce * std::max({3 * widest, width_, score_count_}));
  for (int input = 0; input <= network.shape.key; input += kQuad)
    key_blocks_.push_back(static_cast<uint16_t>(input));
}

void WordVectors::load(Span<const Analysis* const> words, const WordLists& all, int positions) {
  types_.find(words, room_for(entries_, words.size()));
  uint8_t* vectors = room_for(vectors_, positions * width_);
  room_for(scores_, positions * score_count_);
  room_for(row_of_, positions);
  room_for(column_of_, positions);
  vectorised([&] {
    for (size_t at = 0; at < words.size(); ++at) {
      const uint8_t* ahead = entries_[std::min(at + 12, words.size() - 1)];
      for (size_t line = 0; line < width_ + 32; line += 64) prefetch_line(ahead + line);
      for (size_t part = 0; part < width_; part += kPanel)
        std::memcpy(vectors + all.positions[at] * width_ + part, entries_[at] + part, kPanel);
    }
  });
}

// A step of each sentence is one row of a product, so sentences of about one length go together.
void WordVectors::run_lstm(const Lstm& lstm, const WordLists& words, bool reads_vectors) {
  state_width_ = 2 * lstm.width;
  room_for(states_, words.positions.size() * state_width_);
  order_.clear();
  for (int sentence = 0; sentence < words.sentences(); ++sentence) {
    if (words.size(sentence) > 0) order_.push_back(words.size(sentence) << 16 | sentence);
  }
  std::sort(order_.begin(), order_.end(), std::greater());
  const size_t groups = (order_.size() + kAtOnce - 1) / kAtOnce;
  for (const int side : {0, 1}) {
    for (size_t group = 0; group < groups; ++group) {
      const size_t first = order_.size() * group / groups,
                   end = order_.size() * (group + 1) / groups;
      run_lstm_batch(lstm, side, words, {&order_[first], end - first}, reads_vectors);
    }
  }
}

// `order` has each sentence's length above its number, the longest first.
void WordVectors::run_lstm_batch(const Lstm& lstm, int side, const WordLists& words,
                                 Span<const uint32_t> order, bool reads_vectors) {
  const Matrix matrix = lstm.gates[side].matrix();
  const size_t gates_start = width_ + side * 3 * lstm.width;
  const uint8_t *before[kAtOnce], *inputs[kAtOnce];
  uint8_t* after[kAtOnce];
  int count = static_cast<int>(order.size()), places[kAtOnce];
  for (int row = 0; row < count; ++row) {
    before[row] = zeros_.data();
    places[row] = words.starts[(order[row] & 0xFFFF) + side] - side;
  }
  std::fill_n(cells_.begin(), count * lstm.width, 0);
  for (uint32_t step = 1; count > 0; ++step) {
    for (int row = 0; row < count; ++row) {
      const size_t at = std::exchange(places[row], places[row] + 1 - 2 * side);
      after[row] = &states_[at * state_width_ + side * lstm.width];
      inputs[row] = reads_vectors ? vector(words.positions[at]) : entries_[at] + gates_start;
      for (int line = 0; !reads_vectors && line <= 3 * lstm.width; line += 64)
        prefetch_line<2>(inputs[row] + line);
    }
    const Rows own = reads_vectors ? Rows{inputs, static_cast<int>(width_)} : Rows{};
    kernels_.multiply(matrix, {before, lstm.width}, own, count, sums_.data());
    kernels_.step_cells(sums_.data(), lstm.width, count, reads_vectors ? nullptr : inputs,
                        cells_.data(), after);
    std::copy_n(after, count, before);
    while (count > 0 && order[count - 1] >> 16 == step) --count;
  }
}

void WordVectors::run_layer(size_t layer, const WordLists& live) {
  const auto& [lstm, exit] = network_.layers[layer];
  run_lstm(lstm, live, layer > 0);
  const int width = network_.shape.vector;
  const uint8_t* inputs[kAtOnce];
  uint8_t* vectors[kAtOnce];
  for (size_t first = 0; first < live.positions.size(); first += kAtOnce) {
    const int count = static_cast<int>(std::min<size_t>(kAtOnce, live.positions.size() - first));
    const uint16_t* positions = &live.positions[first];
    for (int row = 0; row < count; ++row)
      inputs[row] = states(first + row), vectors[row] = &vectors_[positions[row] * width_];
    kernels_.multiply(exit.matrix(), {inputs, 2 * lstm.width}, {}, count, sums_.data());
    kernels_.to_bytes(sums_.data(), width, count, vectors, 0, vectors);
    kernels_.multiply(network_.word.matrix(), {vectors, width}, {}, count, sums_.data());
    vectorised([&] {
      for (int row = 0; row < count; ++row) {
        for (size_t part = 0; part < score_count_; part += kPanel) {
          std::memcpy(&scores_[positions[row] * score_count_ + part],
                      &sums_[row * score_count_ + part], kPanel * sizeof(int16_t));
        }
      }
    });
  }
}

// The keys become a matrix of weights, so each loses its lowest bit.
Matrix WordVectors::pack_keys(Span<const uint16_t> heads) {
  const int size = network_.shape.key, outputs = in_panels(static_cast<int>(heads.size()));
  int8_t* keys = room_for(keys_, size_t(outputs) * size);
  int32_t* bias = room_for(key_bias_, outputs);
  for (int column = 0; column < static_cast<int>(heads.size()); ++column) {
    const uint8_t* key = vector(heads[column]) + width_ - size;
    int8_t* packed = keys + Matrix::place(size, column, 0);
    uint32_t pairs = 0;  // two sums of sixteen bits
    for (int at = 0; at < size; at += kQuad) {
      const uint32_t halves = pydfs::load<uint32_t>(key + at) >> 1 & 0x7F7F7F7F;
      pairs += (halves + (halves >> 8)) & 0x00FF00FF;
      store(packed + at * kPanel, (halves + 0x40404040) ^ 0x80808080);  // Each is less 64.
    }
    const int sum = int(pairs >> 16) + int(pairs & 0xFFFF) - 64 * size;
    bias[column] = (1 << (kProductShift - 1)) - kZeroByte * sum;
    column_of_[heads[column]] = static_cast<uint16_t>(column);
  }
  return {keys, bias, size, outputs, kProductShift, key_blocks_.data(), 0};
}

void WordVectors::multiply_pairs(const WordLists& live, const uint8_t* wanted) {
  uint32_t used = 0;
  for (int sentence = 0; sentence < live.sentences(); ++sentence) {
    const Span<const uint16_t> words(live.positions.data() + live.starts[sentence],
                                     live.size(sentence));
    const uint8_t** queries = room_for(queries_, words.size());
    const uint32_t stride = in_panels(live.size(sentence));
    int count = 0;
    for (const int word : words) {
      queries[count] = vector(word), row_of_[word] = used + count * stride;
      count += wanted[word];
    }
    if (count == 0) continue;
    int16_t* products = room_for(products_, used + count * stride) + used;
    kernels_.multiply(pack_keys(words), {queries, network_.shape.key}, {}, count, products);
    used += count * stride;
  }
}

}  // namespace pydfs
