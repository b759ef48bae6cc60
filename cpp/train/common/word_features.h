#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "train/common/corpus.h"

namespace pydfs {

// For a learner outside the core, the CRF: word by word, a number for each template of the first
// [tags] group. Tags are hidden from the templates.
std::vector<uint32_t> word_features(const Sample& sample, const WordClasses& classes,
                                    std::string_view templates);

// Puts a sentence's words, with no tags, into `context`, and returns a part for each.
std::vector<Part> load_untagged(const Corpus& corpus, size_t sentence, const WordClasses& classes,
                                Context& context);

}  // namespace pydfs
