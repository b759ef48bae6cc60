// Learns a `MorphemeSegmenter` from a treebank whose lemmas are chains of morphemes. A lexicon,
// such as an analyser's output, adds morphemes and the rules of their spelling.
#pragma once

#include <vector>

#include "train/text/word_counts.h"
#include "train/text/word_type.h"

namespace pydfs {

bool has_morpheme_chains(const std::vector<WordType>& types);
Archive train_morpheme_segmenter(const std::vector<WordType>& types, const Lexicon& lexicon);

}  // namespace pydfs
