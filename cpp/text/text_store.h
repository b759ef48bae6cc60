#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

namespace pydfs {

// Owns strings for others to view. They stay where they are until `clear`, even if it moves.
class TextStore {
 public:
  std::string_view keep(std::string_view text) {
    if (text.empty()) return {};
    if (text.size() > size_ - used_) reserve(std::max(text.size(), 2 * size_ + 256));
    char* place = blocks_.back().get() + used_;
    std::copy(text.begin(), text.end(), place);
    used_ += text.size();
    return {place, text.size()};
  }

  // Makes room for that many more bytes in one block.
  void reserve(size_t bytes) {
    if (bytes <= size_ - used_) return;
    blocks_.push_back(std::unique_ptr<char[]>(new char[bytes]));
    size_ = bytes, used_ = 0;
  }

  // Keeps the last block.
  void clear() {
    if (!blocks_.empty()) blocks_.erase(blocks_.begin(), blocks_.end() - 1);
    used_ = 0;
  }

 private:
  std::vector<std::unique_ptr<char[]>> blocks_;
  size_t size_ = 0, used_ = 0;  // of the last block
};

}  // namespace pydfs
