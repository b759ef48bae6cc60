#include "train/measure/oracles.h"

namespace pydfs {

bool WinnerOracle::wins(const Batch& batch, size_t stage, const WinnerCandidate& candidate,
                        const WinnerMeta& meta, int32_t threshold) {
  if (!decides_ && !examples_) return classifier_.wins(batch, stage, candidate, meta, threshold);
  const int root = batch.sentences[candidate.sentence].root;
  const int gold = gold_(batch.requests[candidate.sentence])[candidate.arc.modifier() - root];
  const bool correct = gold == candidate.arc.head() - root;
  if (examples_ && gold != kNoHead) record(batch, stage, candidate.arc, meta, correct);
  return decides_ ? correct : classifier_.wins(batch, stage, candidate, meta, threshold);
}

void WinnerOracle::record(const Batch& batch, size_t stage, const Part& arc, const WinnerMeta& meta,
                          bool correct) {
  auto& [row_starts, columns, values, verdicts] = *examples_;
  const auto metas = static_cast<int32_t>(model_.stages()) * kWinnerMetaFeatures;
  for (size_t number = 0; number <= stage; ++number) {
    const Scorer::WinnerFeatures features = scorer_.winner_features(number, batch, {&arc, 1});
    for (size_t at = 0; at < features.count; ++at) columns.push_back(metas + features.slots[at]);
  }
  values.resize(columns.size(), 1);
  for (int at = 0; at < kWinnerMetaFeatures; ++at) {
    columns.push_back(static_cast<int>(stage) * kWinnerMetaFeatures + at);
    values.push_back(static_cast<float>(meta[at]) / kScoreUnit);
  }
  row_starts.push_back(static_cast<int32_t>(columns.size()));
  verdicts.push_back(correct);
}

}  // namespace pydfs
