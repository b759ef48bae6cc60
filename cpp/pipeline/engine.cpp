#include "pipeline/engine.h"

#include <algorithm>
#include <exception>

namespace pydfs {
namespace {

Options options_for(const Pipeline& model, const Settings& settings,
                    std::shared_ptr<const Teacher> teacher) {
  Options options{model.parser.thresholds(settings.selection, settings.max_loss)};
  if (settings.confidence) {
    options.confidence_knots = model.parser.confidence_knots(settings.selection);
  }
  options.keep_heads = settings.keep_heads;
  options.retag = settings.retag;
  options.enhanced = settings.enhanced;
  if (settings.entities && !model.parser.finds_entities())
    throw ModelError(
        "the model has not learned named entities; `pydfs languages` shows which have");
  options.entities = settings.entities;
  options.text = TextOptions(settings.lines, settings.abbreviations);
  if (!settings.lexicon.empty()) options.lexicon = std::make_shared<UserLexicon>(settings.lexicon);
  if (teacher) {
    if (!model.parser.archive().has_section("dense"))
      throw ModelError("only a dense model can be refined");
    options.teacher = std::move(teacher);
    options.doubt_knots = model.parser.confidence_knots(settings.selection);
  }
  return options;
}

}  // namespace

Engine::Engine(const Archive& archive, const Settings& settings,
               std::shared_ptr<const Teacher> teacher)
    : model_(archive), options_(options_for(model_, settings, std::move(teacher))) {}

Engine::~Engine() {
  for (const auto& slot : idle_) delete slot.load();
}

Engine::Loan Engine::borrow() const {
  Loan::deleter_type give_back = [this,
                                  exceptions = std::uncaught_exceptions()](ChunkParser* parser) {
    // An exception may have left the workspace's caches half updated.
    if (std::uncaught_exceptions() > exceptions) {
      delete parser;
      return;
    }
    for (auto& slot : idle_) {
      if (ChunkParser* none = nullptr; slot.compare_exchange_strong(none, parser)) return;
    }
    delete parser;
  };
  for (auto& slot : idle_) {
    if (ChunkParser* parser = slot.exchange(nullptr)) return {parser, std::move(give_back)};
  }
  return {new ChunkParser(model_), std::move(give_back)};
}

std::vector<Document> Engine::parse_texts(Span<const std::string_view> texts,
                                          const Pause& pause) const {
  std::vector<Document> results(texts.size());
  std::vector<Chunk> chunks;
  std::vector<size_t> owners;  // the text of each chunk
  Options options = options_;
  // Each text has a record of its own, which tells whose a sentence is.
  options.write = [&](const Document& document, std::string&) {
    for (size_t chunk = 0, first = 0, end = 0; chunk < chunks.size(); ++chunk, first = end) {
      while (end < document.sentences.size() &&
             document.sentences[end].record == chunks[chunk].record) {
        ++end;
      }
      results[owners[chunk]].append_copy(document, first, end - first);
    }
  };
  const Loan parser = borrow();
  size_t bytes = 0;
  uint64_t next_id = 1;
  const auto parse_chunks = [&] {
    Parsed unused;
    const auto numbering = [&](size_t count) {
      return std::exchange(next_id, (restart_numbers(chunks) ? 1 : next_id) + count);
    };
    parser->parse_all(chunks, options, numbering, unused);
    chunks.clear(), owners.clear(), bytes = 0;
  };
  for (size_t at = 0; at < texts.size(); ++at) {
    Chunker chunker(source_of(texts[at]), "<text>", Format::kText, std::make_shared<Record>());
    for (Chunk chunk; chunker.next(chunk);) {
      if (bytes > 0 && bytes + chunk.text.size() > Chunker::kParagraphBytes) {
        parse_chunks();
        if (pause) pause();
      }
      bytes += chunk.text.size();
      chunks.push_back(std::move(chunk));
      owners.push_back(at);
    }
  }
  if (!chunks.empty()) parse_chunks();
  return results;
}

void Engine::annotate(Document& document, const std::function<void(const Document&)>& use) const {
  const Loan parser = borrow();
  Stats unused;
  parser->annotator().annotate(document, options_, unused);
  use(document);
}

}  // namespace pydfs
