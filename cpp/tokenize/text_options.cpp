#include "tokenize/text_options.h"

#include <algorithm>
#include <stdexcept>

#include "morphology/edit_rules.h"

namespace pydfs {

TextOptions::TextOptions(std::string_view lines, const std::vector<std::string>& abbreviations) {
  constexpr std::string_view kNames[] = {"auto", "wrap", "end", "sentence"};
  const auto* name = std::find(std::begin(kNames), std::end(kNames), lines);
  if (name == std::end(kNames))
    throw std::invalid_argument("lines is " + quote(lines) +
                                "; choose auto, wrap, end or sentence");
  lines_ = static_cast<LineMode>(name - kNames);
  for (std::string_view listed : abbreviations) {
    listed.remove_suffix(ends_with(listed, "."));
    for (std::string spelling : {std::string(listed), capitalised(listed), to_upper_case(listed)}) {
      longest_ = std::max(longest_, spelling.size());
      abbreviations_.insert(std::move(spelling));
    }
  }
}

}  // namespace pydfs
