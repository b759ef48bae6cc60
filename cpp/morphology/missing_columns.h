// Which lemmas and tags a sentence lacks, and how predictions fill them. Every tagger shares this.
#pragma once

#include "base/memo.h"
#include "morphology/tag_inventory.h"

namespace pydfs {

struct MissingColumns {
  bool coarse;              // Some word lacks its coarse tag.
  bool lemma, xpos, feats;  // The whole sentence lacks the column.

  bool any_tag() const { return coarse || xpos || feats; }
};

// With `retag`, all that the model can predict is first blanked.
MissingColumns find_missing_columns(const TagInventory& inventory, bool has_lemmas,
                                    Span<Analysis> words, bool retag);

// `full[i]` is word i's tag in the inventory, or -1.
void fill_tags(const TagInventory& inventory, MissingColumns missing, Span<Analysis> words,
               const int* full);

// Encodes the tags that a word comes with, less the columns that the treebank lacks.
class GivenTags {
 public:
  explicit GivenTags(const TagInventory& inventory) : inventory_(inventory) {}
  const TagCode& code(const Analysis& word);

 private:
  const TagInventory& inventory_;
  Memo<TagCode, 1024> codes_;
};

}  // namespace pydfs
