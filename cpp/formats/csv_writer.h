#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/string_writer.h"
#include "text/document.h"

namespace pydfs {

// Appends a row for each word, with the columns of `kWordColumns` and then the `meta_fields`.
void write_csv(const Document& document, char separator,
               const std::vector<std::string>& meta_fields, std::string& out);

// A cell that a spreadsheet would run as a formula gets an apostrophe first. So does one that
// looks as if it had got one, so that this can be undone.
void write_csv_cell(std::string_view text, StringWriter& writer);

}  // namespace pydfs
