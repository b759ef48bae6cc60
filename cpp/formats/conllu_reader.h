#pragma once

#include "formats/chunker.h"
#include "text/document.h"

namespace pydfs {

// Adds the chunk's sentences to `document`, as views of it. Throws InputError.
void read_conllu(const Chunk& chunk, Document& document);

// The `# global.columns` comment that a file with this start will be written with; empty if it
// declares no columns. Throws InputError, with a cause alone.
std::string columns_comment(std::string_view start);

}  // namespace pydfs
