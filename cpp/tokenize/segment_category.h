#pragma once

#include "text/unicode.h"
#include "tokenize/segments.h"

namespace pydfs {

// The category of a segment that starts with this character.
SegmentCategory category_of(CharInfo first);

// Ideographs, kana, and the punctuation and full-width forms that go with them.
inline bool is_chinese_or_japanese(uint32_t code) {
  return (code >= 0x2E80 && code < 0x3130) || (code >= 0x3190 && code < 0xA000) ||
         (code >= 0xF900 && code < 0xFB00) || (code >= 0xFF00 && code < 0xFFA0) ||
         (code >= 0x20000 && code < 0x40000);
}
// Those, and Thai, Lao, Tibetan, Myanmar and Khmer.
inline bool is_in_unspaced_script(uint32_t code) {
  return (code >= 0xE00 && code < 0x10A0) || (code >= 0x1780 && code < 0x1800) ||
         is_chinese_or_japanese(code);
}
inline bool is_hangul(uint32_t code) {
  return (code >= 0xAC00 && code < 0xD7A4) || (code >= 0x1100 && code < 0x1200);
}

}  // namespace pydfs
