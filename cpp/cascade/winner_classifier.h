// Policies that decide whether an arc of the best tree is a winner, in He, Daumé and Eisner's
// sense: an arc that is fixed and needs no more features.
#pragma once

#include <array>

#include "cascade/scorer.h"

namespace pydfs {

// An undetermined arc of the best tree.
struct WinnerCandidate {
  Part arc;
  int id;
  size_t sentence;  // in its batch
};

// The meta-features, which compare an arc with its competitors.
using WinnerMeta = std::array<int32_t, kWinnerMetaFeatures>;

class WinnerPolicy {
 public:
  virtual ~WinnerPolicy() = default;
  // Called once for a stage's candidates, before `wins`.
  virtual void prepare(Batch&, size_t /*stage*/, Span<const WinnerCandidate>) {}
  virtual bool wins(const Batch& batch, size_t stage, const WinnerCandidate& candidate,
                    const WinnerMeta& meta, int32_t threshold) = 0;
};

// Linear in the meta-features, and in the arc's own features if the scorer has any.
class WinnerClassifier : public WinnerPolicy {
 public:
  WinnerClassifier(const Model& model, Scorer& scorer) : model_(model), scorer_(scorer) {}

  void prepare(Batch& batch, size_t stage, Span<const WinnerCandidate> candidates) override;
  bool wins(const Batch& batch, size_t stage, const WinnerCandidate& candidate,
            const WinnerMeta& meta, int32_t threshold) override;

 private:
  const Model& model_;
  Scorer& scorer_;
  std::vector<Part> arcs_;
  std::vector<int> ids_;
};

}  // namespace pydfs
