#pragma once

#include <string>
#include <vector>

#include "text/document.h"

namespace pydfs {

// `SOURCE:LINE: cause` for each bad head, second root and cycle among the heads that are given.
std::vector<std::string> tree_errors(const Document& document, const Sentence& sentence,
                                     std::string_view source, bool single_root);

}  // namespace pydfs
