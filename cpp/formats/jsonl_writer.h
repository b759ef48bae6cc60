#pragma once

#include <string>

#include "formats/string_writer.h"
#include "text/document.h"

namespace pydfs {

// Appends a line of JSON for each of the sentences.
void write_jsonl(const Document& document, Span<const Sentence> sentences, std::string& out);

void write_json_word(const Document& document, size_t word, int id, std::string& scratch,
                     StringWriter& writer);
void write_json_string(std::string_view text, StringWriter& writer);

}  // namespace pydfs
