#include "text/unicode.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "base/simd.h"

namespace pydfs {
namespace {

#include "text/unicode_tables.inc"

CharInfo look_up(uint32_t code) {
  if (code >= kTableSize) {
    const bool selector_or_tag = code >> 12 == 0xE0;
    return {code, selector_or_tag ? CharClass::kMark : CharClass::kCaseless};
  }
  const auto last_from = [code](const auto& rows) {
    const auto reached = [code](const uint32_t* row) { return row[0] <= code; };
    return std::partition_point(std::begin(rows), std::end(rows), reached)[-1];
  };
  const uint32_t* lower = last_from(kLowerCase);
  return {lower[0] == code ? lower[1] : code, static_cast<CharClass>(last_from(kClassRuns)[1])};
}

size_t sequence_length(uint8_t lead) { return lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2; }

uint32_t decode(const char* bytes, size_t length) {
  uint32_t code = static_cast<uint8_t>(bytes[0]) & (0xFF >> (length + 1));
  for (size_t i = 1; i < length; ++i) code = code << 6 | (bytes[i] & 0x3F);
  return code;
}

constexpr uint32_t kFirstJamo = 0x1100;

}  // namespace

// The compiler fills it in, so it costs nothing at start-up.
constexpr LowChars kLowChars = [] {
  LowChars table{};
  size_t run = 0;
  for (uint32_t code = 0; code < table.size(); ++code) {
    run += kClassRuns[run + 1][0] == code;
    table[code] = {code, static_cast<CharClass>(kClassRuns[run][1])};
  }
  for (const auto& pair : kLowerCase) {
    if (pair[0] < table.size()) table[pair[0]].lower = pair[1];
  }
  // Models have learned all of ASCII's symbols as punctuation, and the backtick as itself.
  for (uint32_t code = 0; code < 0x80; ++code) {
    if (table[code].kind == CharClass::kSymbol) table[code].kind = CharClass::kPunctuation;
    if (table[code].kind != CharClass::kUpper) table[code].lower = code;
  }
  return table;
}();

size_t find_invalid_utf8(std::string_view text) {
  constexpr uint32_t kMinPackedBytes[] = {0, 0, 0x80, 0x800, 0x10000};
  for (size_t at = 0; at < text.size();) {
    for (; at + 32 < text.size(); at += 32) {
      if (bits_of(load<I8x16>(&text[at]) | load<I8x16>(&text[at + 16]))) break;
    }
    while (at + 1 < text.size() && static_cast<uint8_t>(text[at]) < 0x80) ++at;
    const uint8_t lead = text[at];
    if (lead < 0x80) {
      ++at;
      continue;
    }
    const size_t length = sequence_length(lead);
    if (lead < 0xC0 || lead > 0xF4 || at + length > text.size()) return at;
    for (size_t i = 1; i < length; ++i) {
      if ((text[at + i] & 0xC0) != 0x80) return at;
    }
    const uint32_t code = decode(text.data() + at, length);
    if (code < kMinPackedBytes[length] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
      return at;
    at += length;
  }
  return text.npos;
}

CharInfo next_wide_char(std::string_view text, size_t& at) {
  const size_t length = sequence_length(text[at]);
  const char* bytes = text.data() + at;
  const uint32_t code = length == 3 ? decode(bytes, 3) : decode(bytes, 4);
  at += length;
  if (code < kLowChars.size()) return kLowChars[code];
  const bool ideograph_or_hangul =
      (code >= 0x4E00 && code < 0xA000) || (code >= 0xAC00 && code < 0xD7A4);
  return ideograph_or_hangul ? CharInfo{code, CharClass::kCaseless} : look_up(code);
}

size_t escape_sequence_end(std::string_view text, size_t start) {
  constexpr size_t kMaxLinkLength = 2048;
  const auto byte = [&](size_t at) -> uint8_t { return at < text.size() ? text[at] : 0; };
  const auto is_letter = [&](size_t at) {
    return (byte(at) | 32) >= 'a' && (byte(at) | 32) <= 'z';
  };
  size_t at = start + 1;
  if (byte(start) == ']') {
    while (at < start + kMaxLinkLength && byte(at) >= ' ') ++at;
    if (byte(at) == '\a') return at + 1;
    return byte(at) == kEscape && byte(at + 1) == '\\' ? at + 2 : start;
  }
  if (byte(start) == '(' && is_letter(at)) return at + 1;
  if (byte(start) != '[') return start;
  while (byte(at) >= '0' && byte(at) <= '?') ++at;
  return is_letter(at) ? at + 1 : start;
}

size_t count_chars(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), is_continuation_byte);
}

void append_char(uint32_t code, std::string& out) {
  const int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  out += static_cast<char>(tail ? (0xFF80 >> tail) | code >> 6 * tail : code);
  for (int left = tail; left-- > 0;) out += static_cast<char>(0x80 | (code >> 6 * left & 0x3F));
}

bool is_final_sigma(std::string_view word, size_t at) {
  // Marks and these characters are "case-ignorable": they neither start nor end a word.
  const auto decides = [](CharInfo c) {
    return c.kind != CharClass::kMark && c.lower != '\'' && c.lower != '.' && c.lower != ':';
  };
  const auto is_cased = [](CharInfo c) {
    return c.kind == CharClass::kLower || c.kind == CharClass::kUpper;
  };
  for (size_t next = at + std::size("Σ") - 1; next < word.size();) {
    const CharInfo after = next_char(word, next);
    if (is_cased(after)) return false;
    if (decides(after)) break;
  }
  while (at > 0) {
    while (--at > 0 && is_continuation_byte(word[at])) continue;
    size_t next = at;
    if (const CharInfo before = next_char(word, next); decides(before)) return is_cased(before);
  }
  return false;
}

uint32_t to_upper(uint32_t lower) {
  if (lower == '"' || lower == '\'' || lower == 0 || lower == U'ß') return lower;
  if (lower == U'ς') return U'Σ';
  for (const auto& pair : kLowerCase) {
    if (pair[1] == lower) return pair[0];
  }
  return lower;
}

bool may_compose(uint32_t mark) {
  static constexpr auto kLowMarks = [] {
    std::array<bool, kFirstJamo> marks = {};
    for (const auto& row : kCompositions) {
      if (row[1] < marks.size()) marks[row[1]] = true;
    }
    return marks;
  }();
  return mark >= kLowMarks.size() || kLowMarks[mark];
}

uint32_t compose(uint32_t letter, uint32_t mark) {
  if (!may_compose(mark)) return 0;
  // Hangul syllables are numbered by their leading consonant, vowel and tail, if they have one.
  constexpr uint32_t kLeads = 19, kVowels = 21, kTails = 28, kFirstSyllable = 0xAC00;
  const uint32_t lead = letter - kFirstJamo, vowel = mark - 0x1161;
  const uint32_t syllable = letter - kFirstSyllable, tail = mark - 0x11A7;
  if (lead < kLeads && vowel < kVowels) return kFirstSyllable + (lead * kVowels + vowel) * kTails;
  if (syllable < kLeads * kVowels * kTails && syllable % kTails == 0 && tail > 0 && tail < kTails) {
    return letter + tail;
  }
  const auto before = [](const uint32_t* row, std::pair<uint32_t, uint32_t> wanted) {
    return std::pair(row[0], row[1]) < wanted;
  };
  const auto* end = std::end(kCompositions);
  const auto* found = std::lower_bound(kCompositions + 0, end, std::pair(letter, mark), before);
  return found != end && (*found)[0] == letter && (*found)[1] == mark ? (*found)[2] : 0;
}

}  // namespace pydfs
