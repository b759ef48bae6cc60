#include "formats/vrt_tags.h"

#include "base/strings.h"
#include "formats/plain_text.h"

namespace pydfs {
namespace {

size_t attribute_name_length(std::string_view text) {
  size_t length = 0;
  for (const char c : text) {
    const bool is_mark = c == '_' || c == '-' || c == '.' || c == ':';
    if (!is_ascii_letter(c) && !(c >= '0' && c <= '9') && !is_mark && uint8_t(c) < 0x80) break;
    ++length;
  }
  return length;
}

std::string_view after_spaces(std::string_view text) {
  while (!text.empty() && (text[0] == ' ' || text[0] == '\t')) text.remove_prefix(1);
  return text;
}

bool starts_attribute(std::string_view text) {
  const size_t length = attribute_name_length(text);
  return length > 0 && starts_with(after_spaces(text.substr(length)), "=");
}

// The closing quote is the first that another attribute or the end of the tag follows.
size_t closing_quote(std::string_view text) {
  for (size_t at = 1; (at = text.find(text[0], at)) != text.npos; ++at) {
    const std::string_view rest = after_spaces(text.substr(at + 1));
    if (rest.empty() || starts_attribute(rest)) return at;
  }
  return text.rfind(text[0]);
}

std::string_view take_attribute_value(std::string_view& rest) {
  const std::string_view text = after_spaces(rest);
  if (starts_with(text, "\"") || starts_with(text, "'")) {
    if (const size_t end = closing_quote(text); end > 0) {
      rest = text.substr(end + 1);
      return text.substr(1, end - 1);
    }
  }
  size_t end = 0;
  while ((end = rest.find_first_of(" \t", end)) != rest.npos) {
    const std::string_view next = after_spaces(rest.substr(end));
    if (starts_attribute(next)) break;
    end = rest.size() - next.size();
  }
  const std::string_view value = rest.substr(0, end);
  rest.remove_prefix(value.size());
  return trim(value);
}

}  // namespace

bool is_vrt_tag(std::string_view line) {
  if (line.size() < 3 || line[0] != '<' || line.back() != '>') return false;
  const char first = line[1 + (line[1] == '/')];
  const bool opens = is_ascii_letter(first) || first == '_' || first == '?' || first == '!';
  return opens && line.find(">\t") == line.npos;
}

Attributes attributes_of(std::string_view tag) {
  const bool is_empty_element =
      ends_with(tag, "\"/>") || ends_with(tag, "'/>") || ends_with(tag, " />");
  tag.remove_suffix(is_empty_element ? 2 : 1);
  std::string_view rest = tag.substr(std::min(tag.find_first_of(" \t"), tag.size()));
  Attributes attributes;
  while (!(rest = after_spaces(rest)).empty()) {
    const std::string_view name = rest.substr(0, rest.find_first_of(" \t=", 1));
    rest = after_spaces(rest.substr(name.size()));
    std::string_view value;
    if (starts_with(rest, "=")) {
      rest.remove_prefix(1);
      value = take_attribute_value(rest);
    }
    attributes.emplace_back(name, without_entities(value));
  }
  return attributes;
}

std::string attribute_of(std::string_view tag, std::string_view name) {
  for (auto& [key, value] : attributes_of(tag)) {
    if (key == name) return std::move(value);
  }
  return {};
}

}  // namespace pydfs
