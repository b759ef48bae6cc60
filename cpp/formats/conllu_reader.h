#pragma once

#include "formats/chunker.h"
#include "text/document.h"

namespace pydfs {

// Fills `document` with views of `chunk`. Throws InputError.
void read_conllu(const Chunk& chunk, Document& document);

}  // namespace pydfs
