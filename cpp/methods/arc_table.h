// The candidate arcs of some sentences as a sparse matrix, for learners that work on one.
#pragma once

#include "sparse/sparse_model.h"
#include "train/common/corpus.h"

namespace pydfs {

// Sentences lie end to end, with a position for each root and word. Arcs go by modifier.
struct ArcTable {
  // The model's arc groups must not read the tree. Columns count through their tables.
  ArcTable(const SparseModel& model, const Sample& sample);

  // For the arcs of the sentences from `first` to before `last`: which are in the best tree.
  std::vector<int8_t> best_trees(size_t first, size_t last, Span<const double> scores) const;

  std::vector<uint32_t> forms;                        // by position
  std::vector<int32_t> roots{0}, sentence_starts{0};  // by sentence: a position, and an arc
  std::vector<int32_t> heads, modifiers;              // by arc
  std::vector<int8_t> gold;
  std::vector<int64_t> row_starts{0};
  std::vector<int32_t> columns;
  bool single_root;
};

// Where the first template of the last arc group, if it reads only the two forms and the direction,
// puts each pair with its head on the left. With the head on the right, that is the next slot.
std::vector<uint32_t> word_pair_slots(const SparseModel& model, Span<const uint32_t> heads,
                                      Span<const uint32_t> modifiers);

}  // namespace pydfs
