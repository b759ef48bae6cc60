#pragma once

#include <string>
#include <string_view>

#include "formats/string_writer.h"
#include "text/document.h"

namespace pydfs {

// Appends a row for each word, with the columns of `kWordColumns`.
void write_csv(const Document& document, char separator, std::string& out);

// A cell that a spreadsheet would run as a formula gets an apostrophe first. So does one that
// looks as if it had got one, so that this can be undone.
void write_csv_cell(std::string_view text, StringWriter& writer);

}  // namespace pydfs
