#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "train/text/word_counts.h"

namespace pydfs {

// The array "multiwords.hosts". `lexicon` is in lower case, and has the treebank's words too.
// `whole_tokens` are those that the treebank does not split.
std::vector<int32_t> find_clitic_hosts(const WordCounts& counts, const Lexicon& lexicon,
                                       const std::set<std::string>& whole_tokens);

}  // namespace pydfs
