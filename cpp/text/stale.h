// Removes the annotations of a document that a new analysis could contradict.
#pragma once

#include "text/document.h"

namespace pydfs {

// The trees that a document had before it was parsed again.
class OldTrees {
 public:
  // Takes out the heads that are not to be kept, with their labels and confidences.
  void remove(Document& document, bool keep_heads);
  // Once there are new trees, clears DEPS in each sentence whose new arcs contradict it.
  void clear_contradicted_deps(Document& document) const;

 private:
  std::vector<int> heads_;  // of the words that have DEPS
  std::vector<std::string_view> labels_;
};

void forget_confidences(Document& document);
void forget_entities(Document& document);

}  // namespace pydfs
