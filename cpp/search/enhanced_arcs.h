// The arcs in the DEPS column, for a pattern that follows the enhanced graph.
#pragma once

#include <optional>
#include <vector>

#include "search/query.h"

namespace pydfs::search {

class EnhancedArcs {
 public:
  struct Arc {
    int word;       // at the other end
    size_t number;  // among all the arcs
  };

  // A word with no DEPS has its basic arc. Arcs from the root and from empty nodes are left out.
  EnhancedArcs(const Query& query, const Document& document, Span<const Sentence> sentences);

  // `word` counts through the document, and the result's words within their sentence.
  const std::vector<Arc>& heads(size_t word) const { return heads_[word - first_word_]; }
  const std::vector<Arc>& dependents(size_t word) const { return dependents_[word - first_word_]; }
  // An arc such as `obl:in` passes the tests of its whole label, and those of the basic `obl`.
  bool passes(int test, const Arc& arc) const {
    return test == kNone || (*results_)(test, 2 * arc.number) ||
           (*results_)(test, 2 * arc.number + 1);
  }

 private:
  size_t first_word_;
  std::vector<std::vector<Arc>> heads_, dependents_;
  std::optional<TestResults> results_;
};

}  // namespace pydfs::search
