// Cuts text into the smallest pieces that a token can be made of. The tokenizer only has to
// decide which neighbours to join.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace pydfs {

enum class Gap : uint8_t { kNone, kOneSpace, kOtherSpace, kParagraph };

// Which letters a token may end after, with another letter next.
enum class Splits : uint8_t { kNoLetters, kAllLetters, kCaselessLetters };

struct Segment {
  enum Kind : uint8_t { kPlain, kNumber, kInitials, kAddress, kEmoji };

  uint32_t start, end;
  Kind kind;
  Gap gap;  // after it

  bool stands_alone() const { return kind >= kAddress; }
};

// Runs of letters, numbers, initials, URLs, e-mail addresses and graphemes stay whole, except
// for the letters in `splits`. `text` must be valid UTF-8.
void find_segments(std::string_view text, Splits splits, std::vector<Segment>& segments);

}  // namespace pydfs
