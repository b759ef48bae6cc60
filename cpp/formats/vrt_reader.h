// The vertical format of CWB and Sketch Engine: a token on each line, with any columns after it,
// and structure tags on lines of their own.
#pragma once

#include "formats/chunker.h"

namespace pydfs {

// Adds the chunk's sentences, as views of it. Throws InputError.
void read_vrt(const Chunk& chunk, Document& document);

// The most columns that a token's line has in the text.
size_t count_vrt_columns(std::string_view text);

}  // namespace pydfs
