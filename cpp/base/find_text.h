#pragma once

#include <string_view>

#include "base/simd.h"

namespace pydfs {

// As `std::string_view::find`, for a rare needle whose first byte is common. It must not be empty.
inline size_t find_text(std::string_view text, std::string_view needle, size_t from) {
  const size_t last = needle.size() - 1;
  for (; from + last + 16 <= text.size(); from += 16) {
    uint32_t starts = bits_of((load<I8x16>(&text[from]) == int8_t(needle[0])) &
                              (load<I8x16>(&text[from + last]) == int8_t(needle[last])));
    for (; starts != 0; starts &= starts - 1) {
      const size_t at = from + __builtin_ctz(starts);
      if (text.substr(at, needle.size()) == needle) return at;
    }
  }
  return text.find(needle, from);
}

}  // namespace pydfs
