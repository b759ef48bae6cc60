#include "text/sample.h"

#include <algorithm>

#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr size_t kLongestWord = 24;  // in bytes

size_t next_boundary(std::string_view text, size_t at) {
  for (size_t end = at; end < std::min(at + kLongestWord, text.size()); ++end) {
    if (text[end] == ' ' || text[end] == '\n') return end;
  }
  while (at < text.size() && is_continuation_byte(text[at])) ++at;
  return std::min(at, text.size());
}

void append_valid(std::string_view text, std::string& sample) {
  sample += text.substr(0, find_invalid_utf8(text));
}

}  // namespace

void take_sample(std::string_view text, size_t windows, size_t window_bytes, std::string& sample) {
  sample.clear();
  if (text.size() <= windows * window_bytes) return append_valid(text, sample);
  const size_t stride = text.size() / windows;
  for (size_t window = 0; window < windows; ++window) {
    const size_t start = window * stride + (stride - window_bytes) / 2;
    const size_t first = next_boundary(text, start);
    const size_t end = std::max(first, next_boundary(text, start + window_bytes));
    append_valid(text.substr(first, end - first), sample);
    sample += ' ';
  }
}

}  // namespace pydfs
