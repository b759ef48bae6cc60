// The scores that each word's choices got, such as its possible labels.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/span.h"

namespace pydfs {

class ScoreTable {
 public:
  static constexpr int16_t kRuledOut = std::numeric_limits<int16_t>::min();
  static constexpr int kNoChoice = -1;

  void reset(size_t words, size_t choices) {
    width_ = choices;
    scores_.assign(words * choices, kRuledOut);
    chosen_.assign(words, kNoChoice);
  }
  // Notes the word's choice, and returns its scores to fill in.
  Span<int16_t> record(size_t word, int choice) {
    chosen_[word] = choice;
    return {&scores_[word * width_], width_};
  }

  int chosen(size_t word) const { return chosen_[word]; }
  int32_t score(size_t word, size_t choice) const { return scores_[word * width_ + choice]; }
  // The margin by which the word's choice beats the best other one.
  int32_t lead(size_t word) const {
    const size_t own = chosen_[word];
    int32_t best = kRuledOut;
    for (size_t other = 0; other < width_; ++other) {
      if (other != own) best = std::max(best, score(word, other));
    }
    return score(word, own) - best;
  }
  // The softmax probability of the word's choice. `unit` is the score of one nat.
  double probability(size_t word, int unit) const {
    double total = 0;
    for (size_t choice = 0; choice < width_; ++choice) {
      const int32_t ahead = score(word, choice) - score(word, chosen_[word]);
      if (ahead > -12 * unit) total += std::exp(double(ahead) / unit);
    }
    return 1 / total;
  }

 private:
  size_t width_ = 0;
  std::vector<int16_t> scores_;
  std::vector<int> chosen_;
};

}  // namespace pydfs
