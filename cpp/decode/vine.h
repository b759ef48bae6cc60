#pragma once

#include <cstdint>
#include <vector>

#include "base/span.h"

namespace pydfs {

// Rush and Petrov's vine: a row of projective fragments made of short arcs, in which a long arc
// appears only as "this word has a far head" and "this word has a far modifier".
class VineChart {
 public:
  static constexpr int kBand = 3;  // the longest short arc

  // The indices of one word. It takes exactly one of those before `kHeadChoices`.
  enum Index {
    kFarHeadLeft = 2 * kBand,  // Those before are the short arcs into the word.
    kFarHeadRight,
    kRootHead,
    kHeadChoices,
    kFarModifierLeft = kHeadChoices,
    kFarModifierRight,
    kIndices
  };

  static int short_arc(int head, int modifier) {
    return head - modifier + kBand - (head > modifier);
  }
  static int at(int word, int index) { return (word - 1) * kIndices + index; }

  // Replaces each index's score by that of the best vine through it, in O(words x kBand^2).
  // Indices that cannot occur must be kImpossible. Returns the best vine's score.
  int32_t max_marginals(int words, Span<int32_t> scores);

 private:
  struct Step {
    int result, first, second;
  };

  int item(int word, int kind) const;
  void combine(int result, int first, int second);
  void build_short_spans(int word);
  void extend_vine(int word);

  int leaves_ = 0;
  std::vector<int32_t> inside_, outside_;
  std::vector<Step> steps_;
};

}  // namespace pydfs
