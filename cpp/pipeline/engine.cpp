#include "pipeline/engine.h"

#include <algorithm>
#include <exception>

#include "formats/record_chunker.h"

namespace pydfs {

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
  return {new ChunkParser(models_), std::move(give_back)};
}

Document Engine::parse_text(std::string_view text, const Pause& pause) const {
  const Text whole{text};
  return std::move(parse_texts({&whole, 1}, false, pause)[0]);
}

std::vector<Document> Engine::parse_records(Span<const Text> records, const Pause& pause) const {
  return parse_texts(records, true, pause);
}

std::vector<Document> Engine::parse_texts(Span<const Text> texts, bool are_records,
                                          const Pause& pause) const {
  std::vector<Document> results(texts.size());
  std::vector<Chunk> chunks;
  std::vector<size_t> owners;  // the text of each chunk
  RunOptions options = models_.run_options();
  if (!are_records && models_.chooser())
    options.opening = texts[0].text.substr(0, LanguageChooser::kOpeningBytes);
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
  Carry carry = first_carry(models_, options);
  const auto parse_chunks = [&] {
    Parsed unused;
    parser->parse(chunks, options, without_waiting(carry), unused);
    chunks.clear(), owners.clear(), bytes = 0;
  };
  for (size_t at = 0; at < texts.size(); ++at) {
    const auto [text, language] = texts[at];
    auto record = std::make_shared<Record>();
    if (!language.empty()) record->meta.emplace_back(models_.language_field(), language);
    Chunker chunker(source_of(text), "<text>", Format::kText, std::move(record));
    const Chunk blank = are_records ? chunk_of_record(text) : Chunk();
    for (Chunk chunk = blank; chunker.next(chunk); chunk = blank) {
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

void Engine::choose_languages(Document& document, Carry& carry) const {
  if (models_.chooser()) borrow()->router()->route_sentences(document, {}, without_waiting(carry));
}

void Engine::annotate(Document& document, const std::function<void(const Document&)>& use) const {
  const Loan parser = borrow();
  Stats unused;
  use(parser->dispatcher().annotate(document, {}, unused));
}

}  // namespace pydfs
