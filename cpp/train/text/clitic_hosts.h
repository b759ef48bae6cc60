#pragma once

#include <functional>
#include <set>
#include <string_view>

#include "train/text/tokenizer_rules.h"

namespace pydfs {

// The array "multiwords.hosts". `lexicon` is in lower case, and has the treebank's words too.
// `whole_tokens` are those that the treebank does not split, and `uses` counts a word in all text.
std::vector<int32_t> find_clitic_hosts(const TokenizerRules& rules, const Lexicon& lexicon,
                                       const std::set<std::string>& whole_tokens,
                                       const std::function<size_t(std::string_view)>& uses);

}  // namespace pydfs
