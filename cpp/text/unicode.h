#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace pydfs {

enum class CharClass : uint8_t { kOther, kLower, kUpper, kCaseless, kDigit, kPunctuation, kSymbol };

struct CharInfo {
  uint32_t lower : 24;
  CharClass kind : 8;
};

// The offset of the first byte that is not well-formed UTF-8, or npos.
size_t find_invalid_utf8(std::string_view text);

// Decodes the non-ASCII character at `text[at]`, which must be valid UTF-8, and steps past it.
CharInfo next_wide_char(std::string_view text, size_t& at);

inline CharInfo next_char(std::string_view text, size_t& at) {
  const uint8_t byte = text[at];
  if (byte >= 0x80) return next_wide_char(text, at);
  ++at;
  if (byte >= 'a' && byte <= 'z') return {byte, CharClass::kLower};
  if (byte >= 'A' && byte <= 'Z') return {static_cast<uint8_t>(byte + 32), CharClass::kUpper};
  if (byte >= '0' && byte <= '9') return {byte, CharClass::kDigit};
  return {byte, byte > ' ' ? CharClass::kPunctuation : CharClass::kOther};
}

}  // namespace pydfs
