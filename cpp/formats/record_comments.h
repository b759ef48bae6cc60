// A record as CoNLL-U has it: `# newdoc id = ID`, and `# meta::KEY = VALUE` for each field.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "formats/string_writer.h"
#include "text/document.h"

namespace pydfs {

constexpr std::string_view kNewDocument = "# newdoc";

void write_record_comments(const Record& record, StringWriter& writer);
// Returns the KEY of a `# meta::KEY = VALUE` comment, and nothing for any other row.
std::optional<std::string_view> meta_comment_key(std::string_view row);
// From the comments at the start of the text.
std::shared_ptr<const Record> read_record_comments(std::string_view text);
// Null if the text opens none.
std::shared_ptr<const Record> last_record_in(std::string_view text);

}  // namespace pydfs
