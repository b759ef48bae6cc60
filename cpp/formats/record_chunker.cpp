#include "formats/record_chunker.h"

#include "text/sample.h"

namespace pydfs {

Chunk chunk_of_record(std::string_view text) {
  Chunk chunk;
  chunk.has_one_language = true;
  if (text.size() >= Chunker::kParagraphBytes)
    take_sample(text, kSampleWindows, kSampleWindowBytes, chunk.sample);
  return chunk;
}

void RecordChunker::add(std::string text, size_t line, std::shared_ptr<const Record> record) {
  if (format_ == Format::kText && text.size() >= Chunker::kParagraphBytes) {
    Chunker chunker(source_of(text), source_, format_, record);
    for (Chunk chunk = chunk_of_record(text); chunker.next(chunk);)
      ready_.emplace_back(chunk).first_line = line;
    return;
  }
  Chunk& chunk = ready_.emplace_back(Chunk{std::move(text), source_, line, format_});
  chunk.opens_record = record != nullptr, chunk.is_last = true;
  chunk.has_one_language = true;
  chunk.vrt_columns = vrt_columns_;
  if (record) record_ = std::move(record);
  chunk.record = record_;
}

bool RecordChunker::take(std::vector<Chunk>& chunks, size_t portion) {
  chunks.clear();
  for (size_t bytes = 0; !ready_.empty() && bytes < portion; ready_.pop_front())
    bytes += chunks.emplace_back(std::move(ready_.front())).text.size() + 1;
  return !chunks.empty();
}

}  // namespace pydfs
