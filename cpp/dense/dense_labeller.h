// Labels finished trees from the vectors of each word and its head.
#pragma once

#include "base/memo.h"
#include "cascade/batch.h"
#include "decode/tree_check.h"
#include "dense/dense_model.h"
#include "dense/word_vectors.h"
#include "ud/tree_repair.h"

namespace pydfs {

// One thread's workspace.
class DenseLabeller {
 public:
  explicit DenseLabeller(const DenseModel& model)
      : model_(model), tree_repair_(model.rules, static_cast<int>(model.label_names().size())) {}

  // `analyses` and `tags` go by position. A root has no analysis, and a tag may be -1.
  void label(Batch& batch, const WordVectors& vectors, Span<const uint16_t> words,
             Span<const Analysis* const> analyses, const int* tags);
  // Scores every label of each word's arc, and chooses none.
  void score(Span<const int> heads, const WordVectors& vectors,
             Span<const Analysis* const> analyses);
  const int16_t* scores(int word) const {
    return &scores_[size_t(word) * model_.network.labels.outputs()];
  }

 private:
  void repair(Batch& batch, Extent sentence, Span<const Analysis* const> analyses);

  const DenseModel& model_;
  const Kernels& kernels_ = kernels_for(instructions());
  TreeRepair tree_repair_;
  TreeCheck is_tree_;
  Memo<WordTraits, 1024> given_traits_;
  std::vector<WordTraits> traits_;
  std::vector<int> heads_;
  Buffer<int16_t> sums_, scores_, ceilings_;
  Buffer<uint8_t> pairs_;
};

}  // namespace pydfs
