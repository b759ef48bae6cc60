#include "lexical/word_statistics.h"

namespace pydfs {
namespace {

constexpr size_t kRow = 2 * WordStatistics::kSimilarWords;
constexpr double kFallbackWeight = 1;  // beside those of the similar contexts
constexpr double kMinPrior = 1e-4;

double share_of(int32_t entry) { return (entry & 0xFFFF) / double{0xFFFF}; }

}  // namespace

WordStatistics::WordStatistics(const Archive& archive)
    : similar_(archive.get<int32_t>("lexical.similar")),
      rows_(archive, "lexical.words", similar_.size() / kRow),
      contexts_(archive, "lexical.contexts", 1 << 24) {
  for (size_t at = 1; at < similar_.size(); at += 2)
    check_model(similar_[at] >= 0 && similar_[at] <= kWeightUnit, "a similarity is out of range");
  for (int setting = 0; setting < kSettings; ++setting) {
    const int32_t entry = contexts_.find(context_key(kAnyWord, kAnyWord, setting));
    priors_[setting] = std::clamp(share_of(std::max(entry, 0)), kMinPrior, 1 - kMinPrior);
  }
}

Span<const int32_t> WordStatistics::similar(uint32_t word) const {
  const int32_t row = word == kAnyWord ? HashTable::kAbsent : rows_.find(word);
  return row == HashTable::kAbsent ? Span<const int32_t>() : similar_.slice(row * kRow, kRow);
}

double WordStatistics::probability(uint32_t head, uint32_t modifier, int setting,
                                   double fallback) const {
  const Span<const int32_t> heads = similar(head), modifiers = similar(modifier);
  // Place 0 is the word itself.
  const auto pick = [](uint32_t word, Span<const int32_t> row, size_t at) {
    return at ? std::pair<uint32_t, double>(row[at - 2], double(row[at - 1]) / kWeightUnit)
              : std::pair(word, 1.0);
  };
  double sum = kFallbackWeight * fallback, weights = kFallbackWeight;
  for (size_t a = 0; a <= heads.size(); a += 2) {
    const auto [one, its_weight] = pick(head, heads, a);
    for (size_t b = a ? 0 : 2; b <= modifiers.size(); b += 2) {
      const auto [other, weight] = pick(modifier, modifiers, b);
      const int32_t entry = contexts_.find(context_key(one, other, setting));
      if (entry == HashTable::kAbsent) continue;
      sum += its_weight * weight * share_of(entry);
      weights += its_weight * weight;
    }
  }
  const int32_t own = contexts_.find(context_key(head, modifier, setting));
  if (own == HashTable::kAbsent) return sum / weights;
  const double trials = own >> 16, trust = (trials + 1) / (trials + 5);
  return trust * share_of(own) + (1 - trust) * sum / weights;
}

}  // namespace pydfs
