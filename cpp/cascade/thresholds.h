#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

#include "base/span.h"

namespace pydfs {

constexpr std::string_view kSelections[] = {"dynamic", "winners", "vine", "none"};

// A scorer has this many ways to propose arcs. The first leaves out fewest.
constexpr int kDictionaries = 8;

// A selection method is defined by which of the loop's shortcuts are on, and how aggressively.
struct Thresholds {
  static constexpr int32_t kOff = std::numeric_limits<int32_t>::max();

  int32_t label_margin = kOff;   // the lead at which a label or tag needs no more stages
  int32_t vine = kOff;           // Rush and Petrov's alpha, in 1024ths, for the vine pass
  int32_t cascade = kOff;        // and for their first-order pass
  int32_t dictionary = 0;        // how the candidates are proposed
  int32_t unused_stages = 0;     // how many of the last are left out
  std::vector<int32_t> margins;  // after each stage: how far behind an arc loses
  std::vector<int32_t> winners;  // after each stage: the classifier's score at which it wins

  // All shortcuts off.
  explicit Thresholds(size_t stages) : margins(stages, kOff), winners(stages, kOff) {}
  size_t used_stages() const { return margins.size() - unused_stages; }

  // As a model stores them. Reading brings each into its range.
  Thresholds(Span<const int32_t> row, size_t stages);
  std::vector<int32_t> to_row() const;
};

}  // namespace pydfs
