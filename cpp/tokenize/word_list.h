#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "base/strings.h"
#include "morphology/edit_rules.h"

namespace pydfs {

// A few lower-case tokens, which match in any case. Most other words are ruled out by their length
// and last byte alone.
class WordList {
 public:
  // The lines must be sorted, and must outlive the list.
  explicit WordList(std::string_view lines) : entries_(split(lines, "\n")) {
    for (const std::string_view entry : entries_) {
      const std::string_view word = entry.substr(0, entry.find(' ', 1));
      sizes_[word.back() & 31] |= 1u << word.size() % 32;
    }
  }

  bool empty() const { return entries_.empty(); }
  // False if this is neither an entry nor the part of one before a space.
  bool may_start_with(std::string_view word) const {
    return sizes_[word.back() & 31] >> word.size() % 32 & 1;
  }
  bool has(std::string_view token) const {
    return std::binary_search(entries_.begin(), entries_.end(), to_lower(token));
  }

 private:
  std::vector<std::string_view> entries_;
  std::array<uint32_t, 32> sizes_{};  // a bit for each, by the last byte in either case
};

}  // namespace pydfs
