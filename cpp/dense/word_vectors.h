// Runs the network's layers over some sentences, and scores arcs from the words' vectors.
#pragma once

#include <algorithm>
#include <vector>

#include "dense/type_cache.h"

namespace pydfs {

// Some words of each sentence, by their positions and in order.
struct WordLists {
  std::vector<uint16_t> positions;
  std::vector<int> starts{0};  // of each sentence's, and the end of the last

  void clear() { positions.clear(), starts.resize(1); }
  void end_sentence() { starts.push_back(static_cast<int>(positions.size())); }
  int sentences() const { return static_cast<int>(starts.size()) - 1; }
  int size(int sentence) const { return starts[sentence + 1] - starts[sentence]; }
};

// One thread's workspace.
class WordVectors {
 public:
  static constexpr int kAtOnce = 48;  // rows of a product, whose sums stay in the nearest cache

  explicit WordVectors(const Network& network);

  // `words[i]` is at `all.positions[i]`, and every position is below `positions`.
  void load(Span<const Analysis* const> words, const WordLists& all, int positions);
  // Adds to the vectors of the listed words. The first layer must run on all.
  void run_layer(size_t layer, const WordLists& live);
  // Multiplies the query of each listed word that is `wanted` by the keys of its sentence's.
  void multiply_pairs(const WordLists& live, const uint8_t* wanted);

  const uint8_t* vector(int position) const { return &vectors_[position * width_]; }
  // The scores of its arc bins, then of its coarse tags.
  const int16_t* scores(int position) const { return &scores_[position * score_count_]; }
  // A row of the latest products, and where a head lies in its sentence's rows.
  const int16_t* products(int word) const { return &products_[row_of_[word]]; }
  int column(int head) const { return column_of_[head]; }

  // Runs a layer that reads the vectors; `states(i)` is then its output at `words.positions[i]`.
  void run_lstm(const Lstm& lstm, const WordLists& words, bool reads_vectors = true);
  const uint8_t* states(size_t index) const { return &states_[index * state_width_]; }

 private:
  void run_lstm_batch(const Lstm& lstm, int side, const WordLists& words,
                      Span<const uint32_t> order, bool reads_vectors);
  Matrix pack_keys(Span<const uint16_t> heads);

  const Network& network_;
  const Kernels& kernels_ = kernels_for(instructions());
  const size_t width_, score_count_;
  size_t state_width_ = 0;
  TypeCache types_;
  std::vector<const uint8_t*> entries_;
  std::vector<uint32_t> order_, row_of_;
  std::vector<uint16_t> column_of_, key_blocks_;
  std::vector<const uint8_t*> queries_;
  Buffer<uint8_t> vectors_, states_, zeros_;
  Buffer<int16_t> sums_, cells_, scores_, products_;
  Buffer<int8_t> keys_;
  Buffer<int32_t> key_bias_;
};

}  // namespace pydfs
