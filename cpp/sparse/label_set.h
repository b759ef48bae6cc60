#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/archive.h"
#include "features/staged_classifier.h"

namespace pydfs {

// A list of allowed labels for each class of modifier and side of its head.
// An arc scores only its list, which is far shorter than the whole set and often a single label.
class LabelSet {
 public:
  static constexpr int kLabelLists = 3 * kTagClasses;
  static int list_number(int tag_class, int head, int word) {
    return 3 * tag_class + (head != 0) + (head > word);
  }
  static bool is_root_list(int label_list) { return label_list % 3 == 0; }

  explicit LabelSet(const Archive& archive);

  Span<const int16_t> label_list(int tag_class, int head, int word) const {
    const int32_t* start = &starts_[list_number(tag_class, head, word)];
    return label_lists_.slice(start[0], start[1] - start[0]);
  }
  // How many weights a feature of such a group has: for labels, the longest list in whole vectors.
  uint32_t row_size(GroupKind kind) const { return kind == kLabelGroup ? row_size_ : 1; }

 private:
  Span<const int16_t> label_lists_;
  Span<const int32_t> starts_;
  uint32_t row_size_ = kClassesPerVector;
};

}  // namespace pydfs
