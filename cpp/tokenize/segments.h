// Cuts text into segments, the smallest units that a token can be made of. The tokenizer only has
// to decide which neighbours to join.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace pydfs {

// A hidden gap shows as nothing: a colour code or a zero-width space.
enum class Gap : uint8_t { kNone, kOneSpace, kHidden, kOtherSpace, kLine, kParagraph };

// Which letters a token may end after, with another letter next.
enum class LetterSplits : uint8_t { kNoLetters, kAllLetters, kCaselessLetters };

// What a segment starts with. Models store these numbers.
enum class SegmentCategory : uint8_t {
  kLower,
  kCapital,
  kIdeograph,
  kHiragana,
  kKatakana,
  kCaseless,
  kDigits,
  kAtomic,  // an address or an emoji
  kComma,   // or a semicolon
  kOtherSymbol,
  kOpeningBracket,
  kClosingBracket,
  kQuote,
  kApostrophe,
  kHyphen,
  kDash,
  kUnitSymbol,             // of currency, or one like "§" that goes with a number
  kConnector,              // a symbol that may be part of an identifier: # @ _ + /
  kFullStop,               // "."
  kTerminator,             // "!" or "?"
  kUnambiguousTerminator,  // punctuation that only ever ends sentences, like "。"
  kInitials,
  kOutOfRange  // past the paragraph's edge
};
constexpr size_t kSegmentCategories = 32;

struct Segment {
  enum Kind : uint8_t { kPlain, kNumber, kInitials, kAddress, kEmoji };
  // Of a quotation mark or a bracket.
  enum Role : uint8_t { kNoRole, kOpens, kMayOpen, kCloses };

  uint32_t start, end;
  Kind kind;
  Gap gap;  // after it
  SegmentCategory category;
  Role role = kNoRole;

  bool stands_alone() const { return kind >= kAddress; }
  bool spaced() const { return gap != Gap::kNone && gap != Gap::kHidden; }
};

// Runs of letters, numbers, initials, URLs, e-mail addresses and graphemes stay whole, except
// for the letters in `splits`. `text` must be valid UTF-8.
void find_segments(std::string_view text, LetterSplits splits, std::vector<Segment>& segments,
                   bool whole_initials = true);

}  // namespace pydfs
