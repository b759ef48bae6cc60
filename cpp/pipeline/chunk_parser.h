// A document's way from reader to writer.
#pragma once

#include <functional>
#include <string>

#include "pipeline/annotator.h"
#include "pipeline/document_reader.h"
#include "pipeline/given_trees.h"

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

// Reserves that many sentence IDs, and returns the first. If the chunks `restart_numbers`, the
// count is of those since they last did.
using Numbering = std::function<uint64_t(size_t)>;

// One thread's workspace.
class ChunkParser {
 public:
  explicit ChunkParser(const Pipeline& model) : reader_(model), annotator_(model) {}

  // Appends to `out`. Throws InputError.
  void parse(const Chunk& chunk, const Options& options, const Numbering& numbering, Parsed& out) {
    parse_all({&chunk, 1}, options, numbering, out);
  }
  // The same for several chunks as one document, since short texts are quicker together.
  void parse_all(Span<const Chunk> chunks, const Options& options, const Numbering& numbering,
                 Parsed& out);
  DocumentReader& reader() { return reader_; }
  Annotator& annotator() { return annotator_; }
  Stopwatch& stopwatch() { return annotator_.stopwatch(); }

 private:
  DocumentReader reader_;
  Annotator annotator_;
  GivenTrees given_trees_;
  Document document_;
};

}  // namespace pydfs
