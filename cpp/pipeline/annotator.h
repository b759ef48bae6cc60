// Fills in a document's lemmas, tags, heads, labels and confidences.
#pragma once

#include <vector>

#include "pipeline/options.h"
#include "pipeline/pipeline.h"
#include "text/stale.h"

namespace pydfs {

// One thread's workspace.
class Annotator {
 public:
  // Longer sentences are parsed in windows, so that time and memory grow linearly.
  static constexpr size_t kWindowWords = 300;

  explicit Annotator(const Pipeline& model)
      : model_(model.parser), tagger_(model.tagger), parser_(model.parser) {}

  // Heads to keep must be free of faults. New strings last until the next call. Adds to `stats`.
  void annotate(Document& document, const Options& options, Stats& stats);
  Stopwatch& stopwatch() { return parser_.stopwatch(); }

 private:
  struct Window {
    int start, words;  // within the sentence
    int root;          // the ID of the word put in front of a later window, or 0
  };

  void tag(Document& document, const Options& options);
  void find_trees(Document& document, const Options& options);
  Request first_request(const Document& document, const Sentence& sentence);
  void parse_later_windows(Document& document, size_t number, size_t done, const Options& options);
  void attach(Document& document, size_t number, const Tree& tree, Window window,
              const Options& options);

  const Model& model_;
  OldTrees old_trees_;
  Tagger tagger_;
  Parser parser_;
  std::vector<WordCode> codes_;
  std::vector<Tagger::Outcome> outcomes_;
  std::vector<Request> round_;
  std::vector<size_t> numbers_;  // of the round's sentences
  std::vector<int> given_;
};

}  // namespace pydfs
