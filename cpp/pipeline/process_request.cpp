#include "pipeline/process_request.h"

#include "formats/conllu_writer.h"
#include "formats/udpipe.h"

namespace pydfs {
namespace {

// Annotating this many words at a time bounds the workspace.
constexpr size_t kRequestBatchWords = 10'000;

Document read_whole(DocumentReader& reader, std::string_view data, Format format,
                    const RunOptions& options) {
  Chunker chunker(source_of(data), "data", format);
  Document whole, part;
  std::vector<Skipped> none_skipped;
  for (Chunk chunk; chunker.next(chunk);) {
    reader.read({&chunk, 1}, options, part, none_skipped);
    whole.append_copy(part, 0, part.sentences.size());
  }
  number_sentences(whole, 1);
  return whole;
}

Document read_request(DocumentReader& reader, std::string_view data, const ProcessRequest& request,
                      RunOptions options) {
  if (request.input == "conllu") return read_whole(reader, data, Format::kConllu, options);
  if (request.input == "horizontal") {
    Document document = read_whole(reader, data, Format::kHorizontal, options);
    udpipe::mark_paragraphs(document, data, false);
    udpipe::restore_spaces_in_words(document);
    return document;
  }
  if (request.input == "vertical") {
    const std::string words = udpipe::first_column(data);
    Document document = read_whole(reader, words, Format::kVertical, options);
    udpipe::mark_paragraphs(document, words, true);
    return document;
  }
  if (request.tokenizer_options.count("presegmented")) options.text = TextOptions("sentence", {});
  Document document = read_whole(reader, data, Format::kText, options);
  if (request.tokenizer_options.count("normalized_spaces")) udpipe::remove_exact_spaces(document);
  if (request.tokenizer_options.count("ranges")) udpipe::add_token_ranges(document);
  return document;
}

void write_annotated(Annotator& annotator, const Document& document, const ProcessRequest& request,
                     Options options, std::string& out) {
  options.retag = request.tag;
  Document given, batch;
  Stats unused;
  for (size_t next = 0; next < document.sentences.size();) {
    given.clear(), batch.clear();
    while (next < document.sentences.size() && given.words() < kRequestBatchWords) {
      given.append(document, next++, 1);
    }
    batch.append(given, 0, given.sentences.size());
    annotator.annotate(batch, options, unused);
    if (!request.tag) batch.analyses = given.analyses;
    if (!request.parse) {
      batch.heads = given.heads, batch.labels = given.labels;
      batch.deps = given.deps, batch.misc = given.misc;
    }
    write_conllu(batch, out);
  }
}

}  // namespace

std::string process_request(const Engine& engine, std::string_view data,
                            const ProcessRequest& request) {
  const Engine::Loan workspace = engine.borrow();
  const ModelSet& models = engine.models();
  const Document document = read_request(workspace->reader(), data, request, models.run_options());
  const bool paragraphs = request.output_options.count("paragraphs");
  std::string out;
  if (request.output == "horizontal") {
    udpipe::write_horizontal(document, paragraphs, out);
  } else if (request.output == "vertical") {
    udpipe::write_vertical(document, paragraphs, out);
  } else if (request.output == "plaintext") {
    udpipe::write_plaintext(document, request.output_options.count("normalized_spaces"), out);
  } else if (request.tag || request.parse) {
    write_annotated(workspace->dispatcher().annotator(0), document, request, models.only().options,
                    out);
  } else {
    write_conllu(document, out);
  }
  return out;
}

}  // namespace pydfs
