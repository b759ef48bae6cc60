// Finds the heads, labels and tags of a treebank that a model disagrees with.
#pragma once

#include <string_view>
#include <vector>

#include "cascade/model.h"
#include "text/document.h"

namespace pydfs {

struct Dispute {
  enum Kind { kHead, kLabel, kTag };

  Kind kind;
  size_t sentence;
  int id;                 // of the word
  int32_t lead;           // of the model's choice over the treebank's
  int head;               // the model's, unless it is a tag that is disputed
  std::string_view name;  // the model's label or coarse tag
};

// The heads need not make trees. Trees are found from the treebank's tags, and tags from its words.
std::vector<Dispute> audit(const Model& model, const Document& treebank);

}  // namespace pydfs
