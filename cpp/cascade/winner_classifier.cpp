#include "cascade/winner_classifier.h"

namespace pydfs {

// Weights on parsing features are shared by the stages, so an arc needs each stage's only once.
void WinnerClassifier::prepare(Batch& batch, size_t stage, Span<const WinnerCandidate> candidates) {
  auto& memory = batch.winners.memory;
  for (size_t number = 0; number <= stage; ++number) {
    arcs_.clear(), ids_.clear();
    for (const WinnerCandidate& candidate : candidates) {
      if (memory[candidate.id].stages != number) continue;
      arcs_.push_back(candidate.arc), ids_.push_back(candidate.id);
    }
    if (arcs_.empty()) continue;
    auto [slots, count, stride, weights] = scorer_.winner_features(number, batch, arcs_);
    for (const int id : ids_) {
      int32_t sum = 0;
      for (size_t at = 0; at < count; ++at) sum += weights[slots[at]];
      memory[id].feature_sum += sum;
      ++memory[id].stages;
      slots += stride;
    }
  }
}

bool WinnerClassifier::wins(const Batch& batch, size_t stage, const WinnerCandidate& candidate,
                            const WinnerMeta& meta, int32_t threshold) {
  const int32_t* weights = model_.winner_meta_weights(stage);
  int64_t score = 0;
  for (int at = 0; at < kWinnerMetaFeatures; ++at) score += int64_t{weights[at]} * meta[at];
  return score / kScoreUnit + batch.winners.memory[candidate.id].feature_sum >= threshold;
}

}  // namespace pydfs
