#pragma once

#include <vector>

#include "cascade/tree_search.h"
#include "sparse/sparse_model.h"

namespace pydfs {

// Scores the sibling parts that the surviving arcs can form.
class SiblingScorer {
 public:
  // Fills in the graphs' siblings, and returns how many parts needed scoring.
  size_t score(const SparseModel& model, const Context& context, Span<SentenceGraph> graphs);

  // The parts that were scored, and the place of each among its graph's siblings.
  Span<const Part> parts() const { return parts_; }
  Span<const int> places() const { return places_; }

  // How many parts there are when no arc is dropped.
  static size_t count_unpruned(const SparseModel& model, const Context& context, Extent sentence);

 private:
  void list_parts(const Context& context, bool single_root, SentenceGraph& choices);
  void find_pairs(const Context& context);

  ArcsByHead by_head_;
  std::vector<int> rank_by_head_, choices_, places_;
  std::vector<size_t> ends_;  // of each graph's parts
  std::vector<Part> parts_, pairs_;
  std::vector<int> pair_of_part_, pair_by_sibling_;
  std::vector<int32_t> scores_, pair_scores_;
  GroupScratch scratch_;
};

}  // namespace pydfs
