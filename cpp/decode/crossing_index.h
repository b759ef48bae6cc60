#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/span.h"

namespace pydfs {

// Tests whether an arc crosses any of a set of arcs. For each word, it keeps the tightest bounds
// that the arcs spanning it impose. Another arc crosses one of the set exactly when either end lies
// outside the other end's bounds.
class CrossingIndex {
 public:
  void reset(int words) {
    std::fill_n(room_for(low_, words + 1), words + 1, 0);
    std::fill_n(room_for(high_, words + 1), words + 1, static_cast<int16_t>(words));
  }

  void add(int a, int b) {
    const auto left = static_cast<int16_t>(std::min(a, b));
    const auto right = static_cast<int16_t>(std::max(a, b));
    for (int word = left + 1; word < right; ++word) {
      low_[word] = std::max(low_[word], left);
      high_[word] = std::min(high_[word], right);
    }
  }

  bool crosses(int a, int b) const { return (shuts_out(a, b) | shuts_out(b, a)) != 0; }

 private:
  // Whether `other` is outside an arc that spans `word`.
  int shuts_out(int word, int other) const { return (other < low_[word]) | (other > high_[word]); }
  std::vector<int16_t> low_, high_;
};

}  // namespace pydfs
