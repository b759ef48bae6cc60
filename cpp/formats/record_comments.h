// A record as CoNLL-U has it: `# newdoc id = ID`, and `# meta::KEY = VALUE` for each field.
#pragma once

#include <memory>
#include <string_view>

#include "formats/string_writer.h"
#include "text/document.h"

namespace pydfs {

constexpr std::string_view kNewDocument = "# newdoc";

void write_record_comments(const Record& record, StringWriter& writer);
// From the comments at the start of the text.
std::shared_ptr<const Record> read_record_comments(std::string_view text);
// Null if the text opens none.
std::shared_ptr<const Record> last_record_in(std::string_view text);

}  // namespace pydfs
