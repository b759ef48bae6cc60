// Reads raw, horizontal or vertical text into a document.
#pragma once

#include <string>
#include <vector>

#include "text/document.h"
#include "tokenize/tokenizer.h"

namespace pydfs {

// One thread's workspace.
class TextReader {
 public:
  explicit TextReader(const TokenizerModel& model) : tokenizer_(model) {}

  // Adds the chunk's sentences, as views of it and without IDs. Throws InputError.
  void read(const Chunk& chunk, Document& document, const TextOptions& options = {});

 private:
  void add_sentence(const Chunk& chunk, Span<const Token> tokens, Document& document);
  std::string_view describe_spaces(const Chunk& chunk, const Token& token, Document& document);
  void add_multiword(std::string_view form, std::string_view misc, Document& document);
  std::string_view text_of(std::string_view source, Span<const Token> tokens, Document& document);

  Tokenizer tokenizer_;
  std::vector<Token> tokens_;
  std::string words_, scratch_;
  size_t counted_bytes_ = 0;  // of the chunk at hand
  uint64_t counted_chars_ = 0;
};

// Gives the sentences that lack IDs theirs, counting from `first`.
void number_sentences(Document& document, uint64_t first);

}  // namespace pydfs
