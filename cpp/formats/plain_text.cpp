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
  const auto is_sign = [&](char c) {
    return c == '&' || c == '<' || c == '>' || (in_quotes && c == '"');
  };
  while (true) {
    const size_t plain = std::find_if(text.begin(), text.end(), is_sign) - text.begin();
    write_plainly(text.substr(0, plain), writer);
    if (plain == text.size()) return;
    for (const auto& [sign, entity] : kEntities) {
      if (sign == text[plain]) writer << entity;
    }
    text.remove_prefix(plain + 1);
  }
}

std::string without_entities(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const auto* found =
        std::find_if(std::begin(kEntities), std::end(kEntities),
                     [&](const auto& one) { return starts_with(text, one.second); });
    const bool is_entity = found != std::end(kEntities);
    plain += is_entity ? found->first : text[0];
    text.remove_prefix(is_entity ? found->second.size() : 1);
  }
  return plain;
}

void append_misc_value(std::string_view text, std::string& out) {
  constexpr std::string_view kSigns = " \t\r\n|\\", kLetters = "strnp\\";
  for (size_t at = 0, next = 0; at < text.size(); at = next) {
    const CharInfo c = next_char(text, next);
    if (const size_t sign = kSigns.find(text[at]); sign != kSigns.npos) {
      (out += '\\') += kLetters[sign];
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
