#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "text/document.h"

namespace pydfs {

// Appends a finished document to some output. Several threads may call it at once.
using Writer = std::function<void(const Document&, std::string&)>;

// For conllu, jsonl, csv, tsv, vrt or parquet; the last gets a `WordTable`'s buffers.
// The tables get a further column for each of the `meta_fields`.
// Throws std::invalid_argument for another name.
Writer writer_named(std::string_view format, bool with_entities = false,
                    const std::vector<std::string>& meta_fields = {});

}  // namespace pydfs
