// Chunks of any format in, a document out. All that can find fault with the input happens here.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "pipeline/model_set.h"
#include "tokenize/text_reader.h"

namespace pydfs {

struct Skipped {
  std::string message, text;
};

// Throws InputError unless the heads that the sentence has can be kept.
void check_heads_to_keep(const Document& document, const Sentence& sentence,
                         std::string_view source, bool single_root);

// One thread's workspace.
class DocumentReader {
 public:
  explicit DocumentReader(const ModelSet& models) : models_(models) {}

  // Replaces the document with views of the chunks, which last until the next call.
  // Throws InputError, or with `options.skip_errors` adds to `skipped`.
  void read(Span<const Chunk> chunks, const RunOptions& options, Document& document,
            std::vector<Skipped>& skipped);

 private:
  void read_strictly(Span<const Chunk> chunks, const RunOptions& options, Document& document);
  Chunk without_errors(const Chunk& chunk, const RunOptions& options, Document& scratch,
                       std::vector<Skipped>& skipped);
  TextReader& text_reader(std::string_view code);

  const ModelSet& models_;
  std::map<std::string, TextReader, std::less<>> text_readers_;  // by `Chunk::language`
  std::vector<Chunk> repaired_;
};

}  // namespace pydfs
