#include "pipeline/chunk_parser.h"

#include <algorithm>

#include "formats/conllu_writer.h"
#include "platform/clock.h"

namespace pydfs {
namespace {

// Those since the numbers last started again.
size_t count_open_sentences(Span<const Chunk> chunks, const Document& document) {
  const bool restarts = restart_numbers(chunks);
  return std::count_if(document.sentences.begin(), document.sentences.end(), [&](const auto& one) {
    return one.words > 0 && (!restarts || one.record == chunks.end()[-1].record);
  });
}

}  // namespace

void ChunkParser::parse_all(Span<const Chunk> chunks, const Options& options,
                            const Numbering& numbering, Parsed& out) {
  const double start = thread_seconds();
  reader_.read(chunks, options, document_, out.skipped);
  out.stats.read_seconds += thread_seconds() - start;
  out.stats.words += document_.words();
  for (const Sentence& sentence : document_.sentences) out.stats.sentences += sentence.words > 0;
  const bool from_rows = chunks[0].format == Format::kConllu;
  if (!from_rows) number_sentences(document_, numbering(count_open_sentences(chunks, document_)));
  stopwatch().lap(from_rows ? kReading : kTokenizing);

  if (!options.spare_given_trees) annotator_.annotate(document_, options, out.stats);
  const Document& done = options.spare_given_trees
                             ? given_trees_.complete(document_, annotator_, options, out.stats)
                             : document_;

  options.write ? options.write(done, out.text) : write_conllu(done, out.text);
  stopwatch().lap(kWriting);
}

}  // namespace pydfs
