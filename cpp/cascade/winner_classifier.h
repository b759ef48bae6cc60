// Who says whether an arc of the best tree is a winner.
#pragma once

#include <array>

#include "cascade/scorer.h"

namespace pydfs {

// An undetermined arc of the best tree.
struct Contender {
  Part arc;
  int id;
  size_t sentence;  // in its batch
};

// How the arc stands among the others.
using WinnerMeta = std::array<int32_t, kWinnerMetaFeatures>;

class WinnerJudge {
 public:
  virtual ~WinnerJudge() = default;
  // Comes before the verdicts on a stage's contenders.
  virtual void prepare(Batch&, size_t /*stage*/, Span<const Contender>) {}
  virtual bool wins(const Batch& batch, size_t stage, const Contender& contender,
                    const WinnerMeta& meta, int32_t threshold) = 0;
};

// Linear in the meta-features, and in the arc's own features if the scorer has any.
class WinnerClassifier : public WinnerJudge {
 public:
  WinnerClassifier(const Model& model, Scorer& scorer) : model_(model), scorer_(scorer) {}

  void prepare(Batch& batch, size_t stage, Span<const Contender> contenders) override;
  bool wins(const Batch& batch, size_t stage, const Contender& contender, const WinnerMeta& meta,
            int32_t threshold) override;

 private:
  const Model& model_;
  Scorer& scorer_;
  std::vector<Part> arcs_;
  std::vector<int> ids_;
};

}  // namespace pydfs
