// A document's way from reader to writer.
#pragma once

#include <optional>
#include <string>

#include "pipeline/dispatcher.h"
#include "pipeline/document_reader.h"
#include "pipeline/language_router.h"

namespace pydfs {

struct Parsed {
  std::string text;
  Stats stats;
  std::vector<Skipped> skipped;

  // Keeps the buffers.
  void clear() {
    text.clear(), skipped.clear();
    stats = {};
  }
};

// What the first chunk of an input starts from.
Carry first_carry(const ModelSet& models, const RunOptions& options, uint64_t first_id = 1);

// One thread's workspace.
class ChunkParser {
 public:
  explicit ChunkParser(const ModelSet& models) : reader_(models), dispatcher_(models) {
    if (models.chooser()) router_.emplace(models);
  }

  // Parses the chunks as one document, since short texts are quicker together. Appends to `out`.
  // Throws InputError.
  void parse(Span<const Chunk> chunks, const RunOptions& options, const InTurn& in_turn,
             Parsed& out);
  DocumentReader& reader() { return reader_; }
  Dispatcher& dispatcher() { return dispatcher_; }
  // Null if there is one model.
  LanguageRouter* router() { return router_ ? &*router_ : nullptr; }
  // Starts timing the phases, for a benchmark of one model.
  Stopwatch& start_stopwatch();

 private:
  DocumentReader reader_;
  std::optional<LanguageRouter> router_;
  Dispatcher dispatcher_;
  Document document_;
  Stopwatch* stopwatch_ = nullptr;
};

}  // namespace pydfs
