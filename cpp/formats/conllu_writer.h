#pragma once

#include <string>
#include <string_view>

#include "formats/string_writer.h"
#include "text/document.h"

namespace pydfs {

// Both append to `out`.
void write_conllu(const Document& document, std::string& out);
void write_conllu(const Document& document, Span<const Sentence> sentences, std::string& out);

// The comments before the first word, each with its line break. A sentence that has none of its own
// gets them from its fields, and one that names no language gets `# lang` unless it is English.
void write_comments(const Document& document, const Sentence& sentence, StringWriter& writer);
// The sentence's other lines that are not words.
Span<const NonWordLine> lines_after_comments(const Document& document, const Sentence& sentence);

// A word's MISC with its entity tag and confidence. The result may lie in `scratch`.
std::string_view whole_misc(const Document& document, size_t word, std::string& scratch);

}  // namespace pydfs
