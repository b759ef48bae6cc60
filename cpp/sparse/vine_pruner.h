// Rush and Petrov's cascade: each pass drops what lies in no structure scoring above a threshold
// between the mean and the best of the max-marginals.
#pragma once

#include <vector>

#include "cascade/marginal_pruner.h"
#include "decode/vine.h"
#include "sparse/sparse_model.h"

namespace pydfs {

class VinePruner {
 public:
  // The pass before any arc is scored. Returns how many indices it scored.
  size_t prune(const SparseModel& model, const Context& context, int32_t alpha, Arcs& arcs);

  // The first half of `prune`, for training: the indices that can occur, the place of
  // each in its sentence's chart, and their scores.
  void score(const SparseModel& model, const Context& context);
  Span<const Part> parts() const { return parts_; }
  Span<const int> places() const { return places_; }
  Span<const int32_t> scores() const { return scores_; }

  // Where the chart keeps an arc: its modifier's index, and its head's if the arc is long, or -1.
  static std::pair<int, int> places_of(int head, int modifier);

 private:
  void list_indices(Extent sentence, int null_position);

  VineChart chart_;
  MarginalPruner pruner_;
  std::vector<Part> parts_;
  std::vector<int> places_;
  std::vector<int32_t> scores_, marginals_;
  std::vector<size_t> ends_;  // of each sentence's parts
  GroupScratch scratch_;
};

}  // namespace pydfs
