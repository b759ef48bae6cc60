#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/span.h"
#include "cascade/thresholds.h"
#include "features/atoms.h"

namespace pydfs {

// The longest arc allowed between two classes of tag, in each direction. A model's first
// dictionary allows every length seen, and each later one leaves out more rare arcs.
class LengthDictionary {
 public:
  static constexpr size_t kRows = 2 * kTagClasses, kSize = kRows * kTagClasses;
  static size_t row(int modifier_class, bool head_on_right) {
    return 2 * modifier_class + head_on_right;
  }

  explicit LengthDictionary(Span<const int16_t> lengths) : lengths_(lengths) {
    for (size_t row = 0; row < kRows; ++row) {
      const int16_t* first = &lengths_[row * kTagClasses];
      reach_[row] = *std::max_element(first, first + kTagClasses);
    }
  }

  // By class of head.
  const int16_t* longest_arcs(int modifier_class, bool head_on_right) const {
    return &lengths_[row(modifier_class, head_on_right) * kTagClasses];
  }
  // The longest of those.
  int reach(int modifier_class, bool head_on_right) const {
    return reach_[row(modifier_class, head_on_right)];
  }

 private:
  Span<const int16_t> lengths_;
  std::array<int16_t, kRows> reach_;
};

}  // namespace pydfs
