// The structure tags of the vertical format. They look like XML, but real files are not as strict.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pydfs {

// The element around the words of a multiword token that they do not spell, such as "del".
constexpr std::string_view kMultiwordElement = "mwt";

bool is_vrt_tag(std::string_view line);

// Names and values, with entities resolved. A value may lack quotes, or have quotes inside it.
using Attributes = std::vector<std::pair<std::string, std::string>>;
Attributes attributes_of(std::string_view tag);
std::string attribute_of(std::string_view tag, std::string_view name);

}  // namespace pydfs
