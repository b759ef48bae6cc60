// The last stage: offers a document's parsed sentences to a teacher, and writes the new analyses of
// those that it takes. A long sentence is offered in the windows that it was parsed in.
#pragma once

#include <vector>

#include "pipeline/options.h"
#include "pipeline/reanalysis.h"

namespace pydfs {

// One thread's workspace.
class Refiner {
 public:
  // `scorer` makes the first analysis, and must keep its scores.
  Refiner(const DenseModel& model, const Scorer& scorer) : scorer_(scorer), reanalysis_(model) {}

  // Notes what the input gave. Call it once the scorer has read the document, and before parsing.
  void start(const Document& document);
  // Call it for each request that has been parsed.
  void add(const Request& request, const Attachment* tree, const Options& options);
  // Returns how many words were refined. New lemmas last until the next `start`.
  size_t refine(Document& document, const Options& options);

 private:
  // Returns the numbers in the document of the request's words.
  static std::vector<size_t> words_of(const Request& request);
  Reanalysis::Input input_for(const Document& document, const Request& request,
                              const Options& options) const;
  void write(Document& document, const Request& request, const std::vector<Reanalysis::Word>& words,
             const Options& options) const;

  const Scorer& scorer_;
  Reanalysis reanalysis_;
  std::vector<Analysis> given_analyses_;
  std::vector<int> given_heads_;
  std::vector<std::string_view> given_labels_;
  std::vector<Request> requests_;
  std::vector<Teacher::Candidate> candidates_;  // one for each request
};

}  // namespace pydfs
