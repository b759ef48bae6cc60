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
  bool has_attributes() const { return !tags.empty(); }

  // Two places in a list of scores, which has a zero, the outputs, and then the partial sums.
  struct Sum {
    int left, right;
  };

  Linear output;
  std::vector<Sum> partial_sums;  // of attributes; tags with the same ones share them
  std::vector<Sum> tags;
};

// Returns one layer for each coarse tag. Throws ModelError.
std::vector<MorphologyLayer> read_morphology_layers(const Archive& archive,
                                                    const TagInventory& inventory, int inputs,
                                                    int shift);

}  // namespace pydfs
