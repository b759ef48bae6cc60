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

// Counts in the units whose languages are chosen.
size_t count_unparsed_texts(const Chunk& first, const Document& document) {
  return std::count_if(document.sentences.begin(), document.sentences.end(), [&](const auto& one) {
    const bool opens_text = first.format != Format::kText ||
                            (first.has_one_language ? one.opens_record : one.opens_paragraph);
    return one.language == kUndetermined && opens_text;
  });
}

}  // namespace

Carry first_carry(const ModelSet& models, const RunOptions& options, uint64_t first_id) {
  const LanguageChooser* chooser = models.chooser();
  return {chooser ? chooser->anticipate(options.opening) : LanguageHistory(), first_id};
}

void ChunkParser::parse(Span<const Chunk> chunks, const RunOptions& options, const InTurn& in_turn,
                        Parsed& out) {
  const double start = thread_seconds();
  const Format format = chunks[0].format;
  const bool routes_text = router_ && format == Format::kText;
  reader_.read(routes_text ? router_->route_text(chunks, options, in_turn) : chunks, options,
               document_, out.skipped);
  if (router_ && !routes_text) router_->route_sentences(document_, options, in_turn);
  out.stats.read_seconds += thread_seconds() - start;
  out.stats.words += document_.words();
  for (const Sentence& sentence : document_.sentences) out.stats.sentences += sentence.words > 0;
  if (format != Format::kConllu) {
    const size_t count = count_open_sentences(chunks, document_);
    uint64_t first_id = 0;
    in_turn(Carry::kNumberSentences, [&](Carry& carry) {
      first_id = carry.next_id;
      carry.next_id = (restart_numbers(chunks) ? 1 : first_id) + count;
    });
    number_sentences(document_, first_id);
  }
  if (stopwatch_) stopwatch_->lap(format == Format::kConllu ? kReading : kTokenizing);

  const Document& done = dispatcher_.annotate(document_, options, out.stats);
  if (out.stats.words_by_language.count(std::string(kUndetermined)))
    out.stats.unparsed_texts += count_unparsed_texts(chunks[0], document_);
  options.write ? options.write(done, out.text) : write_conllu(done, out.text);
  if (stopwatch_) stopwatch_->lap(kWriting);
}

Stopwatch& ChunkParser::start_stopwatch() {
  stopwatch_ = &dispatcher_.annotator(0).stopwatch();
  stopwatch_->start();
  return *stopwatch_;
}

}  // namespace pydfs
