#pragma once

#include "train/text/word_counts.h"

namespace pydfs {

// Adds the section `multiwords`.
void learn_multiwords(const WordCounts& counts, const Sample& sample, Archive& archive);

}  // namespace pydfs
