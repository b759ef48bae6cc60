#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/archive.h"
#include "features/chooser.h"

namespace pydfs {

// A menu of the treebank's labels for each class of modifier and side of its head.
// An arc scores only its menu, which is far shorter than the whole set and often a single label.
class LabelSet {
 public:
  static constexpr int kMenus = 3 * kTagClasses;
  static int menu_number(int tag_class, int head, int word) {
    return 3 * tag_class + (head != 0) + (head > word);
  }
  static bool is_root_menu(int menu) { return menu % 3 == 0; }

  explicit LabelSet(const Archive& archive);

  Span<const int16_t> menu(int tag_class, int head, int word) const {
    const int32_t* start = &starts_[menu_number(tag_class, head, word)];
    return menus_.slice(start[0], start[1] - start[0]);
  }
  // How many weights a feature of such a group has: for labels, the longest menu in whole vectors.
  uint32_t row_size(GroupKind kind) const { return kind == kLabelGroup ? row_size_ : 1; }

 private:
  Span<const int16_t> menus_;
  Span<const int32_t> starts_;
  uint32_t row_size_ = kClassesPerVector;
};

}  // namespace pydfs
