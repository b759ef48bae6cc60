#pragma once

#include <string>
#include <string_view>

#include "formats/string_writer.h"
#include "text/document.h"

namespace pydfs {

// Both append to `out`.
void write_conllu(const Document& document, std::string& out);
void write_conllu(const Document& document, Span<const Sentence> sentences, std::string& out);

// The comments of a sentence that has none of its own, each with its line break.
void write_made_comments(const Sentence& sentence, StringWriter& writer);

// A word's MISC with its entity tag and confidence. The result may lie in `scratch`.
std::string_view whole_misc(const Document& document, size_t word, std::string& scratch);

}  // namespace pydfs
