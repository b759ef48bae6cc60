// UDPipe's conventions for input and output, which the server follows.
#pragma once

#include <string>
#include <string_view>

#include "text/document.h"

namespace pydfs::udpipe {

// Keeps the first column of each line, since UDPipe's vertical input may have several.
std::string first_column(std::string_view lines);

// In horizontal input, a no-break space stands for a space inside a word.
void restore_spaces_in_words(Document& document);

// Marks each sentence that follows a blank line, or two in vertical input, as a new paragraph.
// `text` is the input that the document was read from.
void mark_paragraphs(Document& document, std::string_view text, bool vertical);

// Removes SpacesBefore and SpacesAfter from each token's MISC.
void remove_exact_spaces(Document& document);

// Adds TokenRange=START:END to each token's MISC.
void add_token_ranges(Document& document);

// Writes one sentence per line. With `paragraphs`, a blank line separates paragraphs.
void write_horizontal(const Document& document, bool paragraphs, std::string& out);

// Writes one word per line, and a blank line after each sentence.
void write_vertical(const Document& document, bool paragraphs, std::string& out);

// Rebuilds the text with its original spaces or, if `normalized`, with one sentence per line.
void write_plaintext(const Document& document, bool normalized, std::string& out);

}  // namespace pydfs::udpipe
