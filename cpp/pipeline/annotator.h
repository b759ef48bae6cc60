// Fills in a document's languages, lemmas, tags, heads, labels and confidences.
#pragma once

#include <vector>

#include "pipeline/options.h"
#include "pipeline/pipeline.h"
#include "text/stale.h"

namespace pydfs {

class Refiner;

// One thread's workspace.
class Annotator {
 public:
  // Longer sentences are parsed in windows, so that time and memory grow linearly.
  static constexpr size_t kWindowWords = 300;

  explicit Annotator(const Pipeline& model);
  ~Annotator();

  // Heads to keep must have no errors. New strings last until the next call. Adds to `stats`.
  void annotate(Document& document, const Options& options, Stats& stats);
  Stopwatch& stopwatch() { return scorer_->stopwatch(); }

 private:
  void start_refining(const Document& document);
  void find_lemma_slots(const Document& document, bool retag);
  void join_particles(Document& document);
  void apply_lexicon(Document& document, const UserLexicon& lexicon);
  void find_trees(Document& document, const Options& options);
  Request first_request(const Document& document, size_t number);
  void parse_later_windows(Document& document, const Request& first, const Options& options);
  void attach(Document& document, const Request& request, const Attachment* tree,
              const Options& options);

  const Model& model_;
  const std::string_view language_;
  OldTrees old_trees_;
  std::unique_ptr<Scorer> scorer_;
  Parser parser_;
  std::unique_ptr<Refiner> refiner_;  // made at the first need
  const std::vector<std::string_view>& particles_;
  std::vector<Request> round_;
  std::vector<int> given_;
  std::vector<size_t> lemma_slots_;  // The words whose lemmas are predicted, in order.
  std::string lexicon_key_;
};

}  // namespace pydfs
