#include "sparse/label_set.h"

#include "base/strings.h"

namespace pydfs {

LabelSet::LabelSet(const Archive& archive)
    : label_lists_(archive.get<int16_t>("labels.menus")),
      starts_(archive.get<int32_t>("labels.menu_starts", kLabelLists + 1)) {
  const size_t labels = split(archive.text("labels"), "\n").size();
  bool valid = starts_[0] == 0 && size_t(starts_[kLabelLists]) == label_lists_.size();
  for (const size_t label : label_lists_) valid &= label < labels;
  for (int label_list = 0; label_list < kLabelLists && valid; ++label_list) {
    const int64_t size = int64_t{starts_[label_list + 1]} - starts_[label_list];
    valid = size > 0 && size <= int64_t{kMaxClasses};
    if (valid) row_size_ = std::max(row_size_, row_size_for(size));
  }
  check_model(valid, "a list of labels is out of range");
}

}  // namespace pydfs
