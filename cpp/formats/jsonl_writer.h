#pragma once

#include <string>
#include <string_view>

#include "base/span.h"
#include "formats/tokens.h"

namespace pydfs {

// Appends a line of JSON for each sentence that `write_conllu` wrote. `spans` has an entry for
// each word, or none.
void write_jsonl(std::string_view conllu, Span<const CharSpan> spans, std::string& out);

}  // namespace pydfs
