// A stream of any length, on several threads.
#pragma once

#include <functional>
#include <string_view>

#include "pipeline/chunk_parser.h"

namespace pydfs {

struct Sink {
  std::function<void(const Parsed&)> write;
  // Whether more input has arrived. If not, all that came before is written first.
  std::function<bool()> input_is_ready = [] { return true; };
};

// As a `Chunker`, but short texts may come several at a time.
struct Source {
  std::function<bool(std::vector<Chunk>&, bool stalled, size_t portion)> take;
  std::function<bool()> read_more;

  static Source of(Chunker& chunks);
};

// Reads and writes on this thread alone, in the order of the input. Memory is a few chunks a
// thread, however long the stream is. New sentences are numbered from `first_id`. A worker's
// exception, std::bad_alloc included, is thrown here once all earlier output has been written.
// A teacher is given all the threads: it takes nearly all the time, and starts them itself.
Stats parse_stream(const ModelSet& models, const RunOptions& options, int threads,
                   uint64_t first_id, const Source& source, const Sink& sink);

}  // namespace pydfs
