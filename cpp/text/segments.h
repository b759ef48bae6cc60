// Cuts text into the smallest pieces that a token can be made of. The tokenizer only has to
// decide which neighbours to join.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace pydfs {

enum class Gap : uint8_t { kNone, kOneSpace, kOtherSpace, kParagraph };

struct Segment {
  enum Kind : uint8_t { kPlain, kNumber, kInitials, kAddress, kEmoji };

  uint32_t start, end;
  Kind kind;
  Gap gap;  // after it

  bool stands_alone() const { return kind >= kAddress; }
};

// Runs of letters, numbers, initials, URLs, e-mail addresses and graphemes stay whole. Letters
// without case come one by one, as do all with `single_letters`. `text` must be valid UTF-8.
void find_segments(std::string_view text, bool single_letters, std::vector<Segment>& segments);

}  // namespace pydfs
