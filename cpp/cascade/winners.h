// He, Daumé and Eisner's rule: a judge picks winners among the best tree's arcs, and the arcs that
// conflict with a winner lose.
#pragma once

#include <cstdint>
#include <vector>

#include "cascade/winner_classifier.h"

namespace pydfs {

class WinnerPicker {
 public:
  void pick(Batch& batch, size_t stage, int32_t threshold, WinnerJudge& judge, TreeStyle style);

 private:
  void survey_tree(const Batch& batch, size_t number, TreeStyle style);
  WinnerMeta meta_features(const WinnerState& state, const Arcs& arcs, int root, int word) const;
  void drop_losers(Batch& batch, TreeStyle style);

  TreeSearch search_;
  std::vector<Contender> contenders_;
  std::vector<uint8_t> spared_;
  // The best trees, by position.
  std::vector<int> tree_arcs_, tree_heads_;
  std::vector<int32_t> rival_root_leads_;
  Cover tree_;
};

}  // namespace pydfs
