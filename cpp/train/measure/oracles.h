// Winner policies that know the gold heads, for training and for experiments.
#pragma once

#include <functional>
#include <vector>

#include "cascade/winner_classifier.h"

namespace pydfs {

// What the classifier saw, as the rows of a sparse matrix. Columns are each stage's meta-features,
// then the slots of the scorer's table.
struct WinnerExamples {
  std::vector<int32_t> row_starts{0}, columns;
  std::vector<float> values;
  std::vector<int8_t> correct;
};

class WinnerOracle : public WinnerPolicy {
 public:
  // A request's heads, from entry 1; some may be kNoHead.
  using GoldHeads = std::function<Span<const int>(const Request&)>;

  // If it `decides`, an arc wins when it is gold; otherwise the model's classifier says.
  WinnerOracle(const Model& model, Scorer& scorer, GoldHeads gold, bool decides,
               WinnerExamples* examples)
      : model_(model),
        scorer_(scorer),
        classifier_(model, scorer),
        gold_(std::move(gold)),
        decides_(decides),
        examples_(examples) {}

  void prepare(Batch& batch, size_t stage, Span<const WinnerCandidate> candidates) override {
    if (!decides_) classifier_.prepare(batch, stage, candidates);
  }
  bool wins(const Batch& batch, size_t stage, const WinnerCandidate& candidate,
            const WinnerMeta& meta, int32_t threshold) override;

 private:
  void record(const Batch& batch, size_t stage, const Part& arc, const WinnerMeta& meta,
              bool correct);

  const Model& model_;
  Scorer& scorer_;
  WinnerClassifier classifier_;
  GoldHeads gold_;
  bool decides_;
  WinnerExamples* examples_;
};

}  // namespace pydfs
