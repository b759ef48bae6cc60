// The weights of a dense model. pydfs/_student/network.py is the same network in PyTorch.
//
// A word is the sum of some rows. That gives it a vector, to which each layer, a bidirectional
// LSTM, adds. The vector's first bytes are the word's query as a modifier, and its last its key as
// a head.
#pragma once

#include <string_view>
#include <vector>

#include "dense/linear.h"
#include "morphology/tag_inventory.h"

namespace pydfs {

// A sum's bits, less those of what it becomes. Vectors are in 32nds, an LSTM's outputs in 128ths,
// its gates in 1024ths or, as bytes, 16ths, and scores in 256ths of a nat.
constexpr int kStartShift = 6, kGateByteSumShift = 7, kGateShift = 2, kExitShift = 7;
constexpr int kWordShift = 3, kProductShift = 2, kPairShift = 7, kChoiceShift = 2;

struct Lstm {
  Lstm() = default;
  // With no `inputs`, the gates read the last step alone, and the caller adds the rest.
  Lstm(const Archive& archive, const std::string& name, int inputs, int width);

  int width = 0;
  Linear gates[2];  // going forwards, and backwards
};

// Finds a key's row. It is made when a model is loaded, since a list of keys is far smaller.
class RowIndex {
 public:
  explicit RowIndex(Span<const uint32_t> keys);

  void prefetch(uint32_t key) const { __builtin_prefetch(&slots_[key >> shift_]); }
  // From 1; 0 if it has none.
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
    int row, vector, key, label, entity;
  };
  struct Layer {
    Lstm lstm;
    Linear exit;  // from its outputs to what it adds to a vector
  };

  // Throws ModelError.
  Network(const Archive& archive, int label_count);

  // For each word that it runs on.
  size_t multiplications(size_t layer) const;

  Shape shape;
  TagInventory inventory;
  RowIndex index;
  Span<const int8_t> rows;
  Linear start, first_gates;  // from a sum of rows to a vector, and to the first layer's gates
  std::vector<Layer> layers;
  Linear word;                    // from a vector to its arc bins, then its coarse tags
  std::vector<Linear> full_tags;  // for each coarse tag

  Buffer<uint8_t> root, pair_bins;  // the root's vector, and what each arc bin adds to a pair
  Linear pair, labels;

  std::vector<std::string_view> entity_tags;  // O, then B- and I- of each kind; or none
  Lstm entity_layer;
  Linear entities;
};

}  // namespace pydfs
