// CoNLL-U that a spreadsheet has saved: cells are quoted, and short rows are padded.
#pragma once

#include <string>
#include <string_view>

namespace pydfs {

// `# sent_id` or `# text`. Unlike other comments, these are not valid with space at their end.
bool is_standard_comment(std::string_view line);

// The length of the quoted cell that `text` starts with, or 0.
size_t quoted_length(std::string_view text);
bool is_quoted(std::string_view cell);
std::string unquoted(std::string_view cell);

// A tab if the row has one; otherwise a comma or semicolon after the ID, or else a space.
char separator_of(std::string_view row);

// The separator that fills a blank row of a sheet with that many columns, or 0.
char padding_of_blank_row(std::string_view line, size_t columns);

// The separator of the sheet that the first sentence of `text` was saved from, or 0. Only what
// valid CoNLL-U cannot contain counts as evidence of a sheet.
char sheet_separator(std::string_view text, size_t columns);

// Throws InputError, with a cause alone, if a quotation mark is never closed.
std::string unpadded_comment(std::string_view line, char separator);

}  // namespace pydfs
