#pragma once

#include <deque>
#include <vector>

#include "formats/chunker.h"

namespace pydfs {

// An empty chunk for a `Chunker` of this record to fill again and again.
Chunk chunk_of_record(std::string_view text);

// Gathers the short texts of a corpus, and cuts its long ones, into amounts worth parsing at once.
class RecordChunker {
 public:
  RecordChunker(std::string source, Format format, size_t vrt_columns = 0)
      : source_(std::move(source)), format_(format), vrt_columns_(vrt_columns) {}

  // Raw text comes a whole record at a time. The vertical format comes in whole sentences, and
  // without a record goes on with the last one.
  void add(std::string text, size_t line, std::shared_ptr<const Record> record);
  bool take(std::vector<Chunk>& chunks, size_t portion = Chunker::kParagraphBytes);

 private:
  std::string source_;
  Format format_;
  size_t vrt_columns_;
  std::shared_ptr<const Record> record_;
  std::deque<Chunk> ready_;
};

}  // namespace pydfs
