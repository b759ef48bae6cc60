// The steps of the loop, on one batch.
#pragma once

#include "cascade/marginal_pruner.h"
#include "cascade/winners.h"

namespace pydfs {

class Steps {
 public:
  Steps(const Model& model, Scorer& scorer, WinnerPolicy& policy)
      : model_(model), scorer_(scorer), policy_(policy) {}

  // The thresholds must outlive the steps that follow.
  void use(const Thresholds& thresholds) { thresholds_ = &thresholds; }

  void propose(Batch& batch);
  void score(size_t stage, Batch& batch);
  void settle(size_t stage, Batch& batch);
  void decode(Batch& batch);
  void label(Batch& batch) { scorer_.label(batch, *thresholds_); }

 private:
  void decode_with_siblings(Batch& batch);

  const Model& model_;
  Scorer& scorer_;
  WinnerPolicy& policy_;
  const Thresholds* thresholds_ = nullptr;
  WinnerPicker winners_;
  MarginalPruner pruner_;
  TreeSearch search_;
  std::vector<SentenceGraph> choices_;
};

}  // namespace pydfs
