// Wang, Schuurmans and Lin's probabilities of links between words, smoothed over similar words.
#pragma once

#include "base/hash_table.h"
#include "features/atoms.h"

namespace pydfs {

// Words are given by their `form` atoms. An event is counted within a context: one or two words,
// and a setting such as the side and length of an arc.
class WordStatistics {
 public:
  static constexpr uint32_t kAnyWord = 0;
  static constexpr int kSimilarWords = 10, kWeightUnit = 1024;
  static constexpr int kMaxPairDistance = 5;  // Words farther apart are only counted one at a time.
  // A setting is an arc's distance code, or one of these.
  static constexpr int kFromRoot = kDistanceCodes;
  static constexpr int stop_setting(bool leftward, bool has_child) {
    return kFromRoot + 1 + 2 * leftward + has_child;
  }
  static constexpr int kSettings = kFromRoot + 5;

  static uint32_t context_key(uint32_t head, uint32_t modifier, int setting) {
    return hash_pair(hash_pair(hash_pair(1, setting), head), modifier);
  }
  // How the model stores a context's counts.
  static int32_t entry(uint32_t events, uint32_t trials) {
    return static_cast<int32_t>(std::min(trials, 255u) << 16 | uint64_t{events} * 0xFFFF / trials);
  }

  // Throws ModelError.
  explicit WordStatistics(const Archive& archive);

  // The event's share over all words.
  double prior(int setting) const { return priors_[setting]; }
  // Either word may be `kAnyWord`. `fallback` is what a less specific context says.
  double probability(uint32_t head, uint32_t modifier, int setting, double fallback) const;

 private:
  // Pairs of a word and the root of its similarity.
  Span<const int32_t> similar(uint32_t word) const;

  Span<const int32_t> similar_;
  HashTable rows_, contexts_;
  double priors_[kSettings];
};

}  // namespace pydfs
