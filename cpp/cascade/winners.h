// He, Daumé and Eisner's rule: a policy picks winners among the best tree's arcs, and the arcs that
// conflict with a winner lose.
#pragma once

#include <cstdint>
#include <vector>

#include "cascade/winner_classifier.h"

namespace pydfs {

class WinnerPicker {
 public:
  void pick(Batch& batch, size_t stage, int32_t threshold, WinnerPolicy& policy, TreeStyle style);

 private:
  void survey_tree(const Batch& batch, size_t number, TreeStyle style);
  WinnerMeta meta_features(const WinnerState& state, const Arcs& arcs, int root, int word) const;
  void drop_losers(Batch& batch, TreeStyle style);

  TreeSearch search_;
  std::vector<WinnerCandidate> candidates_;
  std::vector<uint8_t> survives_;
  // The best trees, by position.
  std::vector<int> tree_arcs_, tree_heads_;
  std::vector<int32_t> rival_root_leads_;
  CrossingIndex tree_;
};

}  // namespace pydfs
