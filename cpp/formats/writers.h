#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "text/document.h"

namespace pydfs {

// Appends a finished document to some output. Several threads may call it at once.
using Writer = std::function<void(const Document&, std::string&)>;

// For conllu, jsonl, csv, tsv, vrt or parquet; the last gets a `WordTable`'s buffers.
// Throws std::invalid_argument for another name.
Writer writer_named(std::string_view format, bool with_entities = false);

}  // namespace pydfs
