#include "morphology/tag_inventory.h"

#include "text/unicode.h"

namespace pydfs {

TagInventory::TagInventory(std::string_view lines) {
  check_model(!lines.empty() && find_invalid_utf8(lines) == lines.npos, "its tags cannot be read");
  while (!lines.empty()) {
    std::string_view line = take_until(lines, '\n');
    Analysis columns;
    for (auto* cell : {&columns.upos, &columns.xpos, &columns.feats})
      *cell = take_until(line, '\t');
    if (tags_.empty() || columns.coarse_tag() != tags_.back().columns.coarse_tag()) {
      starts_.push_back(static_cast<int>(tags_.size()));
    }
    tags_.push_back({columns, encode_tags(columns), static_cast<int>(starts_.size()) - 1});
    most_ = std::max(most_, tags_.size() - starts_.back());
    has_upos_ |= !columns.upos.empty();
    has_xpos_ |= !columns.xpos.empty();
    has_feats_ |= !columns.feats.empty();
  }
  starts_.push_back(static_cast<int>(tags_.size()));
  check_model(coarse_tags() <= kMaxClasses, "it has too many tags");
}

bool TagInventory::has_xpos(int coarse, std::string_view xpos) const {
  const auto fits = [&](const Tag& tag) { return tag.columns.xpos == xpos; };
  return std::any_of(tags_.begin() + first(coarse), tags_.begin() + first(coarse + 1), fits);
}

int TagInventory::find_coarse(uint32_t wanted) const {
  for (int coarse = 0; coarse < static_cast<int>(coarse_tags()); ++coarse) {
    if (atom(coarse) == wanted) return coarse;
  }
  return -1;
}

}  // namespace pydfs
