#pragma once

#include <vector>

#include "features/encoder.h"
#include "features/staged_classifier.h"

namespace pydfs {

// Every combination of UPOS, XPOS and FEATS in the treebank, grouped by coarse tag.
class TagInventory {
 public:
  struct Tag {
    Analysis columns;
    TagCode code;
    int coarse;

    bool agrees_with(const Analysis& given) const {
      return (given.xpos.empty() || given.xpos == columns.xpos) &&
             (given.feats.empty() || given.feats == columns.feats);
    }
  };

  // From a line for each tag, which must outlive it. Throws ModelError.
  explicit TagInventory(std::string_view lines);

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
  bool has_xpos(int coarse, std::string_view xpos) const;
  bool lacks_coarse_tag(const Analysis& word) const {
    return has_upos_ ? word.upos.empty() : has_xpos_ && word.xpos.empty();
  }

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
