#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace pydfs {

enum class CharClass : uint8_t {
  kSpace,  // control characters too
  kLower,
  kUpper,
  kCaseless,
  kDigit,
  kPunctuation,
  kSymbol,
  kMark  // belongs to the character before it
};

struct CharInfo {
  uint32_t lower : 24;  // with typographic quotes made plain; 0 if invisible, as a soft hyphen is
  CharClass kind : 8;
};

// The offset of the first byte that is not well-formed UTF-8, or npos.
size_t find_invalid_utf8(std::string_view text);

// Alphabets, punctuation and kana, by their code points.
using LowChars = std::array<CharInfo, 0x3100>;
extern const LowChars kLowChars;

// As `next_char`, for a character of three or four bytes.
CharInfo next_wide_char(std::string_view text, size_t& at);

// Decodes the character at `text[at]`, which must be valid UTF-8, and steps past it.
inline CharInfo next_char(std::string_view text, size_t& at) {
  const uint8_t byte = text[at];
  if (byte < 0x80) return ++at, kLowChars[byte];
  if (byte >= 0xE0) return next_wide_char(text, at);
  at += 2;
  return kLowChars[(byte & 0x1F) << 6 | (text[at - 1] & 0x3F)];
}

inline bool is_continuation_byte(char byte) { return (byte & 0xC0) == 0x80; }
// Where the character that ends at `end` starts.
inline size_t previous_char(std::string_view text, size_t end) {
  while (is_continuation_byte(text[--end]) && end > 0) continue;
  return end;
}
// A line without the byte-order marks that joining files leaves at its start.
inline std::string_view without_bom(std::string_view line) {
  while (line.substr(0, 3) == "\xEF\xBB\xBF") line.remove_prefix(3);
  return line;
}
// Typewriters, TeX and Dutch newspapers make a quotation mark of two characters.
inline bool is_doubled_quote(std::string_view text) {
  return text == "''" || text == ",," || text == "``";
}
constexpr char kEscape = 27;
// The end of a terminal's colour code, link or other command. `start` is just past its `kEscape`.
size_t escape_sequence_end(std::string_view text, size_t start);
// As `next_char`, but such a command is one invisible character.
inline CharInfo next_shown_char(std::string_view text, size_t& at) {
  if (text[at] != kEscape) return next_char(text, at);
  at = escape_sequence_end(text, at + 1);
  return {0, CharClass::kMark};
}
size_t count_chars(std::string_view text);
void append_char(uint32_t code, std::string& out);
// Whether the capital sigma at `word[at]` ends a word, so that its lower case is ς and not σ.
bool is_final_sigma(std::string_view word, size_t at);
uint32_t to_upper(uint32_t lower);
// Whether `compose` joins this mark to any letter. Most vowel signs of Asian scripts stay apart.
bool may_compose(uint32_t mark);
// The one character for a lower-case letter with this mark, or for two parts of Hangul, or 0.
uint32_t compose(uint32_t letter, uint32_t mark);

inline bool starts_with_capital(std::string_view text) {
  size_t at = 0;
  return !text.empty() && next_char(text, at).kind == CharClass::kUpper;
}

}  // namespace pydfs
