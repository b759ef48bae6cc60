#pragma once

#include <string>
#include <vector>

#include "sparse/sparse_model.h"
#include "train/common/corpus.h"

namespace pydfs {

struct RankedTemplate {
  std::string text;
  double accuracy;  // of each word's best head, with this template and all before it
};

// Greedy forward selection among the templates of arc groups `first` to `last`, exclusive, on top
// of the groups before them. Each template's score on each held-out arc is computed just once.
std::vector<RankedTemplate> rank_templates(const SparseModel& model, const Sample& held_out,
                                           size_t first, size_t last);

}  // namespace pydfs
