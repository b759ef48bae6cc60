// The output layer for XPOS and FEATS. It scores attributes, such as one feature or one part of a
// compound XPOS, and a tag's score is the sum of its attributes' scores. A tag thus costs a few
// additions, so a treebank may have any number of them.
#pragma once

#include <vector>

#include "dense/linear.h"
#include "morphology/tag_inventory.h"

namespace pydfs {

// The part of the layer that chooses among the tags of one coarse tag.
struct MorphologyLayer {
  // A model without the section `morphology` has one output for each tag, and no attributes.
  bool has_attributes() const { return !starts.empty(); }

  Linear output;
  std::vector<int> attributes;  // the outputs that each tag sums, for all the tags end to end
  std::vector<int> starts;      // of each tag's attributes, and the end of the last tag's
};

// Returns one layer for each coarse tag. Throws ModelError.
std::vector<MorphologyLayer> read_morphology_layers(const Archive& archive,
                                                    const TagInventory& inventory, int inputs,
                                                    int shift);

}  // namespace pydfs
