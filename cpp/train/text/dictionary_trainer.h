// Compresses a lexicon into a `Dictionary` that follows a treebank's conventions.
#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "train/text/word_counts.h"
#include "train/text/word_type.h"

namespace pydfs {

using LemmaSets = std::map<uint32_t, std::unordered_set<std::string>>;  // by word class

// Also corrects the types whose lemmas the lexicon shows to be errors, and sets `lemmas` to those
// of the lexicon.
Archive train_dictionary(const Lexicon& lexicon, const Vocabulary& words,
                         std::vector<WordType>& types, LemmaSets& lemmas);

}  // namespace pydfs
