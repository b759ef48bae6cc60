// Learns a `CompoundMarker` from a treebank whose lemmas mark the parts of compounds.
#pragma once

#include <vector>

#include "morphology/lemma_guesser.h"
#include "train/text/word_type.h"

namespace pydfs {

// Returns false, and changes nothing, unless many lemmas have marks. A verb also loses a particle
// that its form lacks, and the archive then lists the particles to join after parsing.
bool remove_compound_marks(std::vector<WordType>& types, Archive& archive);
void train_compound_marker(const std::vector<WordType>& types, const LemmaGuesser& guesser,
                           Archive& archive);

}  // namespace pydfs
