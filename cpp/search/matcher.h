// Finds every way in which a sentence matches a pattern.
#pragma once

#include <functional>

#include "search/query.h"

namespace pydfs::search {

// The ID of the word for each of the pattern's nodes, or 0 for one that the match leaves out.
using Match = Span<const int>;
// Returns whether to continue.
using MatchVisitor = std::function<bool(const Sentence&, Match)>;

constexpr size_t kMaxMatchesInSentence = 1'000'000;

// Visits the matches in order. The sentences must be consecutive in the document, and their
// heads must form valid trees. Throws InputError if the pattern takes too much work.
void find_matches(const Query& query, const Document& document, Span<const Sentence> sentences,
                  std::string_view source, const MatchVisitor& visit);

}  // namespace pydfs::search
