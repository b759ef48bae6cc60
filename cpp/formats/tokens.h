// Tokens as places in a chunk of text, and the formats that give them without a tokenizer.
#pragma once

#include <cstdint>
#include <vector>

#include "formats/chunker.h"

namespace pydfs {

// What lies after a token or a segment.
enum class Break : uint8_t { kNone, kToken, kSentence, kParagraph };

struct Token {
  uint32_t start, end;
  Break after;
  bool space_after;
  bool one_word = false;  // though the same letters may be a multiword token elsewhere
};

// A sentence on each line (horizontal) or a token on each (vertical). Throws InputError.
void read_given_tokens(const Chunk& chunk, std::vector<Token>& tokens);

}  // namespace pydfs
