// Gives each record, paragraph or tokenized sentence its language.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/chunker.h"
#include "pipeline/carry.h"
#include "pipeline/model_set.h"

namespace pydfs {

// One thread's workspace, for a set of models that has a chooser.
class LanguageRouter {
 public:
  explicit LanguageRouter(const ModelSet& models) : models_(models), chooser_(*models.chooser()) {}

  // Returns the chunks of raw text with their languages, cut wherever the language changes. They
  // last until the next call.
  Span<const Chunk> route_text(Span<const Chunk> chunks, const RunOptions& options,
                               const InTurn& in_turn);
  // Sets the language of each sentence that needs a model.
  void route_sentences(Document& document, const RunOptions& options, const InTurn& in_turn);

 private:
  struct Unit {
    size_t owner;  // its chunk or its sentence
    size_t end;    // in its chunk
    bool stands_alone;
    std::optional<Language> language;  // It is known from the start if the input states it.
    LanguageEvidence evidence = {};
  };

  std::optional<Language> stated_by(const Record* record) const;
  void add_unit(Unit unit, std::string_view text);
  void start(const RunOptions& options);
  void choose_languages(const InTurn& in_turn);
  std::string_view code_of(Language language) const;

  const ModelSet& models_;
  const LanguageChooser& chooser_;
  LanguageChooser::Workspace workspace_;
  std::optional<std::string> opening_;  // of the input at hand, and the language that it has
  Language expected_ = 0;
  std::vector<Unit> units_;
  std::vector<Chunk> pieces_;
  std::string text_;
};

}  // namespace pydfs
