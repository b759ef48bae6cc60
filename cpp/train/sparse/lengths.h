#pragma once

#include <vector>

#include "train/common/corpus.h"

namespace pydfs {

// All of a model's length dictionaries, end to end.
std::vector<int16_t> learn_length_dictionaries(const Sample& sample, const TagSet& tags);

}  // namespace pydfs
