// Turns raw, horizontal or vertical text into untagged CoNLL-U, which is all that later steps read.
#pragma once

#include <string>
#include <vector>

#include "annotate/tokenizer.h"

namespace pydfs {

// One thread's workspace.
class TextReader {
 public:
  explicit TextReader(const TokenizerModel& model) : tokenizer_(model) {}

  // Returns how many sentences the chunk has. Throws InputError.
  size_t read(const Chunk& chunk);
  // Appends the sentences of the chunk last read, and the span of each word's token if asked.
  void write(const Chunk& chunk, uint64_t first_id, std::string& out, std::vector<CharSpan>* spans);

 private:
  size_t write_token(std::string_view form, bool may_expand, bool space_after, int& id,
                     std::string& out);

  Tokenizer tokenizer_;
  std::vector<Token> tokens_;
  std::string words_;
};

}  // namespace pydfs
