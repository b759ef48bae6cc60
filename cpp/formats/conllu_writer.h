#pragma once

#include <string>
#include <string_view>

#include "text/document.h"

namespace pydfs {

struct Attachment {
  const Analysis* analysis;  // or null to leave the lemma and tags alone
  int head;
  std::string_view label;
  int confidence;  // in thousandths, or -1 to leave MISC alone
};

// Appends the sentence as it was read or, given one attachment a word, with that tree.
void write_conllu(const Sentence& sentence, const Attachment* tree, std::string& out);

}  // namespace pydfs
