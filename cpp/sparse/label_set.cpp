#include "sparse/label_set.h"

#include "base/strings.h"

namespace pydfs {

LabelSet::LabelSet(const Archive& archive)
    : menus_(archive.get<int16_t>("labels.menus")),
      starts_(archive.get<int32_t>("labels.menu_starts", kMenus + 1)) {
  const size_t labels = split(archive.text("labels"), "\n").size();
  bool sound = starts_[0] == 0 && size_t(starts_[kMenus]) == menus_.size();
  for (const size_t label : menus_) sound &= label < labels;
  for (int menu = 0; menu < kMenus && sound; ++menu) {
    const int64_t size = int64_t{starts_[menu + 1]} - starts_[menu];
    sound = size > 0 && size <= int64_t{kMaxClasses};
    if (sound) row_size_ = std::max(row_size_, row_size_for(size));
  }
  check_model(sound, "a list of labels is out of range");
}

}  // namespace pydfs
