#include "pipeline/given_trees.h"

#include <algorithm>

#include "ud/enhanced_graph.h"

namespace pydfs {

bool has_whole_tree(const Document& document, const Sentence& sentence) {
  const Span<const int> heads = document.heads_of(sentence);
  return std::find(heads.begin(), heads.end(), kNoHead) == heads.end();
}

const Document& GivenTrees::complete(Document& document, Annotator& annotator,
                                     const Options& options, Stats& stats) {
  if (options.enhanced) add_enhanced_dependencies(document);
  const std::vector<Sentence>& sentences = document.sentences;
  const auto is_given = [&](const Sentence& one) { return has_whole_tree(document, one); };
  const size_t given = std::count_if(sentences.begin(), sentences.end(), is_given);
  if (given == sentences.size()) return document;
  if (given == 0) return annotator.annotate(document, options, stats), document;

  unparsed_.clear(), merged_.clear();
  for (size_t at = 0; at < sentences.size(); ++at) {
    if (!is_given(sentences[at])) unparsed_.append(document, at, 1);
  }
  annotator.annotate(unparsed_, options, stats);
  for (size_t at = 0, parsed = 0; at < sentences.size(); ++at) {
    is_given(sentences[at]) ? merged_.append(document, at, 1)
                            : merged_.append(unparsed_, parsed++, 1);
  }
  return merged_;
}

}  // namespace pydfs
