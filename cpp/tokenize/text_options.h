// What a user can tell the tokenizer about their text.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace pydfs {

// The meaning of a line break, as `--lines` sets it: the layout decides, it is a space, it ends a
// sentence, or each line is exactly one sentence.
enum class LineMode : uint8_t { kAuto, kWrap, kEnd, kSentence };

class TextOptions {
 public:
  TextOptions() = default;
  // Throws std::invalid_argument for an unknown name. An abbreviation's last full stop is optional.
  TextOptions(std::string_view lines, const std::vector<std::string>& abbreviations);

  LineMode lines() const { return lines_; }
  // In bytes; 0 if there are none.
  size_t longest_abbreviation() const { return longest_; }
  // As listed, with a capital or in capitals; without its last full stop.
  bool is_abbreviation(std::string_view text) const { return abbreviations_.count(text) != 0; }

 private:
  LineMode lines_ = LineMode::kAuto;
  std::set<std::string, std::less<>> abbreviations_;
  size_t longest_ = 0;
};

}  // namespace pydfs
