// Lets the dictionary and the list of auxiliaries correct a tagger.
#pragma once

#include <string_view>

#include "morphology/lemmatizer.h"
#include "morphology/tag_inventory.h"

namespace pydfs {

// `own` is the best of the coarse tags by `scores`. By Bayes's rule, a tag's score falls by the log
// probability that the dictionary would lack such a word.
int likeliest_coarse_tag(const TagInventory& inventory, Lemmatizer& lemmatizer,
                         std::string_view form, WordPlace place, int own, TagEvidence own_evidence,
                         const int16_t* scores);

}  // namespace pydfs
