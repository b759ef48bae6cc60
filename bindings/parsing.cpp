#include <memory>

#include "bindings.h"
#include "pipeline/stream.h"
#include "pipeline/trace.h"

namespace pydfs::bindings {
namespace {

Format format_named(std::string_view name) {
  return name == "text"         ? Format::kText
         : name == "horizontal" ? Format::kHorizontal
         : name == "vertical"   ? Format::kVertical
                                : Format::kConllu;
}

// A model with its settings. Calls from any thread borrow a workspace that is already warm.
class Engine {
 public:
  Engine(const Archive& archive, const std::string& selection, double max_loss, bool confidence,
         bool keep_heads, bool retag)
      : model_(archive),
        options_{model_.parser.thresholds(selection, max_loss),
                 confidence ? model_.parser.confidence_knots(selection) : Span<const int16_t>(),
                 keep_heads, retag} {}

  const Model& model() const { return model_.parser; }

  std::string parse(std::string text, std::string source, size_t first_line) {
    Parsed out;
    with_workspace([&](ChunkParser& parser) {
      parser.parse({std::move(text), std::move(source), first_line}, options_, {}, out);
    });
    return std::move(out.text);
  }

  // For each text, its CoNLL-U and its words' spans as pairs of 64-bit numbers.
  py::list parse_texts(const std::vector<std::string>& texts) {
    Options options = options_;
    options.spans = true;
    std::vector<Parsed> results(texts.size());
    with_workspace([&](ChunkParser& parser) {
      Chunk chunk;
      for (size_t at = 0; at < texts.size(); ++at) {
        std::string_view rest = texts[at];
        const auto read = [&](std::string& buffer) {
          const std::string_view block = rest.substr(0, Chunker::kParagraphBytes);
          buffer += block;
          rest.remove_prefix(block.size());
          return !block.empty();
        };
        Parsed& out = results[at];
        for (Chunker chunks(read, "<text>", Format::kText); chunks.next(chunk);) {
          parser.parse(chunk, options, [&](size_t) { return out.stats.sentences + 1; }, out);
        }
      }
    });
    py::list all;
    for (const auto& [text, spans, stats] : results) {
      const py::bytes packed(reinterpret_cast<const char*>(spans.data()),
                             spans.size() * sizeof(CharSpan));
      all.append(py::make_tuple(text, packed));
    }
    return all;
  }

  py::dict parse_stream(const py::function& read, const std::string& source,
                        std::string_view format, bool jsonl, uint64_t first_id,
                        const py::function& write, int threads) const {
    Chunker chunks = chunks_of(read, source, format_named(format));
    Options options = options_;
    options.jsonl = jsonl;
    Stats stats;
    {
      const py::gil_scoped_release released;
      stats = pydfs::parse_stream(
          model_, options, threads, first_id, [&](Chunk& chunk) { return chunks.next(chunk); },
          [&](std::string_view text) {
            const py::gil_scoped_acquire gil;
            write(py::bytes(text));
          });
    }
    return py::dict("sentences"_a = stats.sentences, "words"_a = stats.words,
                    "tokenize_seconds"_a = stats.tokenize_seconds,
                    "tag_seconds"_a = stats.tag_seconds, "parse_seconds"_a = stats.parse_seconds,
                    "templates_evaluated"_a = stats.cost.spent,
                    "templates_unpruned"_a = stats.cost.unpruned);
  }

  py::dict trace(std::string text) const {
    const Chunk chunk{std::move(text), "<sentence>"};
    Document document;
    read_conllu(chunk, document);
    if (document.words.empty()) throw InputError("the sentence has no words");
    const Trace trace = trace_parse(model_, document.sentences[0], options_.thresholds);
    py::list stages;
    for (const Trace::Stage& stage : trace.stages) {
      stages.append(py::dict("templates"_a = stage.templates, "scored"_a = stage.scored,
                             "scores"_a = stage.scores, "weights"_a = stage.weights,
                             "undetermined"_a = stage.undetermined, "best"_a = stage.best));
    }
    return py::dict("arcs"_a = trace.arcs, "stages"_a = stages, "heads"_a = trace.heads,
                    "labels"_a = trace.labels);
  }

 private:
  // The GIL guards `idle_`.
  template <class Work>
  void with_workspace(Work work) {
    if (idle_.empty()) idle_.push_back(std::make_unique<ChunkParser>(model_));
    std::unique_ptr<ChunkParser> parser = std::move(idle_.back());
    idle_.pop_back();
    {
      const py::gil_scoped_release released;
      work(*parser);
    }
    idle_.push_back(std::move(parser));
  }

  const Pipeline model_;
  const Options options_;
  std::vector<std::unique_ptr<ChunkParser>> idle_;
};

// Yields, chunk by chunk, each sentence's clean text and the line of its first row.
class SentenceReader {
 public:
  SentenceReader(py::function read, const std::string& source)
      : read_(std::move(read)), chunks_(chunks_of(read_, source)) {}

  std::vector<std::pair<std::string, size_t>> next() {
    std::vector<std::pair<std::string, size_t>> sentences;
    while (sentences.empty() && chunks_.next(chunk_)) {
      read_conllu(chunk_, document_);
      for (const Sentence& sentence : document_.sentences) {
        write_conllu(sentence, nullptr, sentences.emplace_back("", sentence.line).first);
      }
    }
    return sentences;
  }

 private:
  py::function read_;
  Chunker chunks_;
  Chunk chunk_;
  Document document_;
};

}  // namespace

void register_parsing(py::module_& module) {
  py::class_<Engine>(module, "Engine")
      .def(py::init<const Archive&, const std::string&, double, bool, bool, bool>())
      .def_property_readonly("model", &Engine::model)
      .def("parse_texts", &Engine::parse_texts)
      .def("parse", &Engine::parse)
      .def("parse_stream", &Engine::parse_stream)
      .def("trace", &Engine::trace);
  py::class_<SentenceReader>(module, "SentenceReader")
      .def(py::init<py::function, const std::string&>())
      .def("next", &SentenceReader::next, WithoutGil());
}

}  // namespace pydfs::bindings
