#pragma once

#include <vector>

#include "features/chooser.h"
#include "features/encoder.h"

namespace pydfs {

// Every combination of UPOS, XPOS and FEATS in the treebank, grouped by coarse tag.
class TagInventory {
 public:
  struct Tag {
    Analysis columns;
    TagCode code;
    int coarse;
  };

  // Throws ModelError.
  explicit TagInventory(const Archive& archive);

  const std::vector<Tag>& tags() const { return tags_; }
  size_t coarse_tags() const { return starts_.size() - 1; }
  // The tags of one coarse tag, the commonest first.
  int first(int coarse) const { return starts_[coarse]; }
  size_t size(int coarse) const { return starts_[coarse + 1] - starts_[coarse]; }
  uint32_t atom(int coarse) const { return tags_[first(coarse)].code.upos; }
  // -1 if there is none.
  int find_coarse(uint32_t atom) const;

  // Whether any tag fills the column.
  bool has_upos() const { return has_upos_; }
  bool has_xpos() const { return has_xpos_; }
  bool has_feats() const { return has_feats_; }

  uint32_t row_size(GroupKind kind) const {
    return row_size_for(kind == kTagGroup ? coarse_tags() : most_);
  }

 private:
  std::vector<Tag> tags_;
  std::vector<int> starts_;
  size_t most_ = 0;
  bool has_upos_ = false, has_xpos_ = false, has_feats_ = false;
};

}  // namespace pydfs
