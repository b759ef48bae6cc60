// The int8-quantized weights of a dense model. pydfs/_train/student/network.py is the same network
// in PyTorch.
//
// A word starts as the sum of some embeddings. That gives it a vector, to which each layer, a
// bidirectional LSTM, adds. The vector's first values are the word's query as a dependent, and its
// last values are its key as a head.
#pragma once

#include <string_view>
#include <vector>

#include "base/prefetch.h"
#include "dense/linear.h"
#include "dense/morphology_layer.h"
#include "features/normalizer.h"
#include "morphology/tag_inventory.h"

namespace pydfs {

// Right shifts that requantize each layer's int32 accumulator. Vectors are in units of 1/32, an
// LSTM's outputs of 1/128, its gates of 1/1024 (1/16 when stored as int8), and scores of 1/256 nat.
constexpr int kStartShift = 6, kGateByteSumShift = 7, kGateShift = 2, kExitShift = 7;
constexpr int kWordShift = 3, kProductShift = 2, kPairShift = 7, kChoiceShift = 2;

struct Lstm {
  Lstm() = default;
  // With no `inputs`, the gates read the last step alone, and the caller adds the rest.
  Lstm(const Archive& archive, const std::string& name, int inputs, int width);

  int width = 0;
  Linear gates[2];  // going forwards, and backwards
};

// Finds a key's embedding. It is built at load time, since a plain list of keys is far smaller.
class EmbeddingIndex {
 public:
  explicit EmbeddingIndex(Span<const uint32_t> keys);

  void prefetch(uint32_t key) const { prefetch_line(&slots_[key >> shift_]); }
  // Returns the embedding's number, from 1, or 0 if the key has none.
  uint32_t find(uint32_t key) const {
    const uint64_t* slot = &slots_[key >> shift_];
    while (*slot != 0 && uint32_t(*slot) != key) ++slot;
    return uint32_t(*slot >> 32);
  }

 private:
  std::vector<uint64_t> slots_;
  int shift_ = 31;
};

struct Network {
  struct Shape {
    int embedding, vector, key, label, entity;
  };
  struct Layer {
    Lstm lstm;
    Linear exit;  // from its outputs to what it adds to a vector
  };

  // Throws ModelError.
  Network(const Archive& archive, int label_count);

  // The multiplications that a layer spends on each word that it runs on.
  size_t multiplications(size_t layer) const;

  Shape shape;
  TagInventory inventory;
  Normalizer normalizer;
  EmbeddingIndex index;
  Span<const int8_t> embeddings;
  Linear start, first_gates;  // from a word's embedding to its vector and first gates
  std::vector<Layer> layers;
  Linear word;                              // from a vector to its arc bins, then its coarse tags
  std::vector<MorphologyLayer> morphology;  // one for each coarse tag

  Buffer<uint8_t> root, pair_bins;  // the root's vector, and what each arc bin adds to a pair
  Linear pair, labels;

  std::vector<std::string_view> entity_tags;  // O, then B- and I- of each kind; or none
  Lstm entity_layer;
  Linear entities;
};

}  // namespace pydfs
