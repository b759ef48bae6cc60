#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace pydfs {

// Appends to a string, much faster than `+=` can for a row's many small pieces. The string is
// whole again once the writer is gone.
class StringWriter {
 public:
  explicit StringWriter(std::string& out) : out_(out), at_(out.data() + out.size()), end_(at_) {}
  StringWriter(const StringWriter&) = delete;
  ~StringWriter() { out_.resize(at_ - out_.data()); }

  StringWriter& operator<<(char byte) {
    char* place = room(1);
    *place = byte;
    return at_ = place + 1, *this;
  }
  StringWriter& operator<<(std::string_view text) {
    return at_ = copy(text, room(text.size() + kSlack)), *this;
  }
  StringWriter& operator<<(int number) { return at_ = digits(number, room(kSlack)), *this; }
  StringWriter& operator<<(uint64_t number) {
    char* place = room(kSlack);
    return at_ = std::to_chars(place, place + kSlack, number).ptr, *this;
  }

  // For the hottest loops: make room for a row, write with `copy` and `digits`, then `move_to`.
  static constexpr size_t kSlack = 32;  // bytes that those may write past their end
  char* room(size_t bytes) {
    if (__builtin_expect(size_t(end_ - at_) < bytes, false)) grow(bytes);
    return at_;
  }
  void move_to(char* place) { at_ = place; }

  // A copy of fixed size has no branch on the length to mispredict. It reads past the end of the
  // text, which is harmless within the text's own page of memory.
  static char* copy(std::string_view text, char* to) {
#ifndef PYDFS_SANITIZED
    const char* from = text.data();
    asm("" : "+r"(from));  // The compiler must not reason about the object's size.
    if (text.size() - 1 < kSlack && reinterpret_cast<uintptr_t>(from) % 4096 <= 4096 - kSlack) {
      std::memcpy(to, from, kSlack);
      return to + text.size();
    }
#endif
    return std::copy(text.begin(), text.end(), to);
  }
  static char* digits(int number, char* to) {
    if (unsigned(number) >= 100) return std::to_chars(to, to + kSlack, number).ptr;
    const bool two = number >= 10;
    to[0] = static_cast<char>('0' + number / 10);
    to[two] = static_cast<char>('0' + number % 10);
    return to + 1 + two;
  }

 private:
  void grow(size_t bytes) {
    const size_t used = at_ - out_.data();
    out_.resize(used + bytes + std::min<size_t>(used + 256, 16 << 10));
    at_ = out_.data() + used, end_ = out_.data() + out_.size();
  }

  std::string& out_;
  char *at_, *end_;
};

}  // namespace pydfs
