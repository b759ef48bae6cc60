// A stream of any length, on several threads.
#pragma once

#include <functional>
#include <string_view>

#include "pipeline/chunk_parser.h"

namespace pydfs {

// Calls `next` and `write` on this thread alone, and `write` in the order of the input. Memory is
// a few chunks a thread, however long the stream is. New sentences are numbered from `first_id`.
Stats parse_stream(const Pipeline& model, const Options& options, int threads, uint64_t first_id,
                   const std::function<bool(Chunk&)>& next,
                   const std::function<void(std::string_view)>& write);

}  // namespace pydfs
