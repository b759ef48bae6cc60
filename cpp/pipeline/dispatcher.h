// Has each sentence of a document annotated by the model of its language, or left as it is.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "pipeline/annotator.h"
#include "pipeline/model_set.h"

namespace pydfs {

// One thread's workspace.
class Dispatcher {
 public:
  explicit Dispatcher(const ModelSet& models) : models_(models), annotators_(models.languages()) {}

  // Returns the document, or one of views that lasts until the next call. Adds to `stats`.
  const Document& annotate(Document& document, const RunOptions& options, Stats& stats);
  Annotator& annotator(Language language);

 private:
  // A sentence's group is its language, or one of these.
  static constexpr int kSpared = -1, kNoModel = -2;
  struct Part {
    Document document;
    size_t merged = 0;  // of its sentences
  };

  void find_groups(const Document& document, const RunOptions& options);
  void annotate_group(int group, Document& document, Stats& stats);

  const ModelSet& models_;
  std::vector<std::unique_ptr<Annotator>> annotators_;
  std::vector<int> groups_;  // of each sentence
  std::map<int, Part> parts_;
  Document merged_;
};

}  // namespace pydfs
