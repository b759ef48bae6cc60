// Trains Wang, Schuurmans and Lin's strictly lexical model.
#pragma once

#include "base/archive.h"
#include "train/common/corpus.h"

namespace pydfs {

// Returns the counts that `WordStatistics` reads.
Archive count_word_contexts(const Sample& sample);

}  // namespace pydfs
