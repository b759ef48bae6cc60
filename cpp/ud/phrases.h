// The text of the phrases that a triple's words head.
#pragma once

#include <array>
#include <string>

#include "ud/triples.h"

namespace pydfs {

// The subject's, the predicate's and the object's, as the sentence spells them.
std::array<std::string, 3> phrases_of(const Triple& triple, const EnhancedGraph& graph,
                                      const Document& document, const Sentence& sentence);

}  // namespace pydfs
