#pragma once

#include <string>

#include "morphology/lemma_model.h"

namespace pydfs {

// A form with a lemma and a tag, and how often a treebank has it.
struct WordType {
  std::string form, lemma, lower_form;
  std::string lower_lemma, marked_lemma;  // Only the second has the marks of a compound's parts.
  std::string xpos;
  TagCode tag;
  WordPlace place;
  size_t count;
};

}  // namespace pydfs
