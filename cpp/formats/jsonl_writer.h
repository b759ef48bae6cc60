#pragma once

#include <string>

#include "text/document.h"

namespace pydfs {

// Appends a line of JSON for each sentence.
void write_jsonl(const Document& document, std::string& out);

}  // namespace pydfs
