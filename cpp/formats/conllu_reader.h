#pragma once

#include "formats/chunker.h"
#include "text/document.h"

namespace pydfs {

// Adds the chunk's sentences to `document`, as views of it. Throws InputError.
void read_conllu(const Chunk& chunk, Document& document);

}  // namespace pydfs
