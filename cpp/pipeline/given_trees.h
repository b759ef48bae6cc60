// For a run that reads trees: only the sentences that lack one are annotated.
#pragma once

#include "pipeline/annotator.h"

namespace pydfs {

bool has_whole_tree(const Document& document, const Sentence& sentence);

// One thread's workspace.
class GivenTrees {
 public:
  // Returns the document, or one of views that lasts until the next call.
  const Document& complete(Document& document, Annotator& annotator, const Options& options,
                           Stats& stats);

 private:
  Document unparsed_, merged_;
};

}  // namespace pydfs
