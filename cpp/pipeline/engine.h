// Models with their settings, for callers that hold whole texts or documents.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <string>

#include "pipeline/chunk_parser.h"

namespace pydfs {

// Threads may share one: each call borrows a workspace that is already warm.
class Engine {
 public:
  // Called between pieces of work, of a few hundredths of a second. It may throw to end the work.
  using Pause = std::function<void()>;
  using Loan = std::unique_ptr<ChunkParser, std::function<void(ChunkParser*)>>;

  // A text, and the language that it is said to be in, if any.
  struct Text {
    std::string_view text, language = {};
  };

  // The arguments are those of a `ModelSet`.
  template <class Models>
  Engine(Models models, const Settings& settings, ModelSet::FindTeacher find_teacher = {})
      : models_(std::move(models), settings, std::move(find_teacher)) {}
  ~Engine();

  const ModelSet& models() const { return models_; }
  Loan borrow() const;

  // These return documents with their own strings, and throw InputError. The paragraphs of a text
  // may differ in language, but each record has one.
  Document parse_text(std::string_view text, const Pause& pause = {}) const;
  std::vector<Document> parse_records(Span<const Text> records, const Pause& pause = {}) const;
  // Sets the languages of the next sentences of a file, unless there is one model.
  void choose_languages(Document& document, Carry& carry) const;
  // Parses a document of views, and lends the result to `use`. Its languages must have been chosen,
  // and heads to keep must have been checked.
  void annotate(Document& document, const std::function<void(const Document&)>& use) const;

 private:
  std::vector<Document> parse_texts(Span<const Text> texts, bool are_records,
                                    const Pause& pause) const;

  const ModelSet models_;
  // Not under a lock, which a fork could leave held.
  mutable std::array<std::atomic<ChunkParser*>, 256> idle_{};
};

}  // namespace pydfs
