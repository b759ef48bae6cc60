#include "formats/plain_text.h"

#include <utility>

#include "base/strings.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr std::pair<char, std::string_view> kEntities[] = {
    {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&apos;"}};

// The bytes of the control character or line separator that starts the text, or 0.
size_t control_bytes(std::string_view text) {
  const uint8_t first = text[0];
  if (first < ' ' || first == 0x7F) return 1;
  if (first == 0xC2) return text.size() > 1 && uint8_t(text[1]) < 0xA0 ? 2 : 0;
  return first == 0xE2 && (starts_with(text, "\u2028") || starts_with(text, "\u2029")) ? 3 : 0;
}

// Appends the character for the entity that starts the text, and returns the entity's length or 0.
size_t append_entity(std::string_view text, std::string& out) {
  for (const auto& [character, entity] : kEntities) {
    if (!starts_with(text, entity)) continue;
    out += character;
    return entity.size();
  }
  if (!starts_with(text, "&#")) return 0;
  const bool is_hex = starts_with(text, "&#x");
  const char* const end = text.data() + std::min<size_t>(text.size(), 12);
  uint32_t code = 0;
  const char* after = std::from_chars(text.data() + 2 + is_hex, end, code, is_hex ? 16 : 10).ptr;
  // A control character or a space could break a row apart, so its reference stays as it is.
  const bool is_visible = (code > ' ' && code < 0x7F) || (code >= 0xA0 && code < 0xD800) ||
                          (code >= 0xE000 && code <= 0x10FFFF);
  if (after == end || *after != ';' || !is_visible) return 0;
  append_char(code, out);
  return after + 1 - text.data();
}

}  // namespace

void write_plainly(std::string_view text, StringWriter& writer) {
  char* at = writer.room(text.size());
  while (!text.empty()) {
    const size_t bytes = control_bytes(text);
    *at++ = bytes > 0 ? ' ' : text[0];
    text.remove_prefix(std::max<size_t>(bytes, 1));
  }
  writer.move_to(at);
}

void write_xml_text(std::string_view text, StringWriter& writer, bool in_quotes) {
  const auto is_special = [&](char c) {
    return c == '&' || c == '<' || c == '>' || (in_quotes && c == '"');
  };
  while (true) {
    const size_t plain = std::find_if(text.begin(), text.end(), is_special) - text.begin();
    write_plainly(text.substr(0, plain), writer);
    if (plain == text.size()) return;
    for (const auto& [character, entity] : kEntities) {
      if (character == text[plain]) writer << entity;
    }
    text.remove_prefix(plain + 1);
  }
}

std::string without_entities(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const size_t length = text[0] == '&' ? append_entity(text, plain) : 0;
    if (length == 0) plain += text[0];
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return plain;
}

void append_misc_value(std::string_view text, std::string& out) {
  constexpr std::string_view kEscaped = " \t\r\n|\\", kLetters = "strnp\\";
  for (size_t at = 0, next = 0; at < text.size(); at = next) {
    const CharInfo c = next_char(text, next);
    if (const size_t found = kEscaped.find(text[at]); found != kEscaped.npos) {
      (out += '\\') += kLetters[found];
    } else if (c.lower <= 0xFFFF &&
               (c.kind == CharClass::kSpace || control_bytes(text.substr(at)))) {
      out += "\\u";
      for (int shift = 12; shift >= 0; shift -= 4) out += "0123456789ABCDEF"[c.lower >> shift & 15];
    } else {
      out += text.substr(at, next - at);
    }
  }
}

}  // namespace pydfs
