// The vertical format of CWB and Sketch Engine: a token on each line, with any columns after it,
// and structure tags on lines of their own.
#pragma once

#include "formats/chunker.h"

namespace pydfs {

// Adds the chunk's sentences, as views of it. Throws InputError.
void read_vrt(const Chunk& chunk, Document& document);

}  // namespace pydfs
