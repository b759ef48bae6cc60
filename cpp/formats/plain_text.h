// Users' text, made safe for places that give some characters a meaning.
#pragma once

#include <string>
#include <string_view>

#include "formats/string_writer.h"

namespace pydfs {

// With a space for each control character, which could break a line or command a terminal.
void write_plainly(std::string_view text, StringWriter& writer);

// The same, with XML's entities for its special characters.
void write_xml_text(std::string_view text, StringWriter& writer, bool in_quotes = false);
// The reverse, for the five entities that XML defines and for numeric references.
std::string without_entities(std::string_view text);

// With the escapes of Universal Dependencies for a value in MISC, such as `\s` for a space.
void append_misc_value(std::string_view text, std::string& out);

}  // namespace pydfs
