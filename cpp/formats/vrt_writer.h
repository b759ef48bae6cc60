#pragma once

#include <string>

#include "text/document.h"

namespace pydfs {

constexpr std::string_view kEndOfText = "</text>\n";

// Appends the vertical format. Lines that were read from it keep their columns and tags.
// Otherwise each record starts by ending the last, so the caller moves a file's first
// `kEndOfText` to its end.
void write_vrt(const Document& document, bool with_entities, std::string& out);

}  // namespace pydfs
