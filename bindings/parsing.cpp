#include <memory>

#include "bindings.h"
#include "pipeline/stream.h"
#include "pipeline/trace.h"

namespace pydfs::bindings {
namespace {

// A model with its settings. Calls from any thread borrow a workspace that is already warm.
class Engine {
 public:
  Engine(const Model& model, const std::string& selection, double max_loss, bool confidence,
         bool keep_heads)
      : model_(model),
        options_{model.thresholds(selection, max_loss),
                 confidence ? model.confidence_knots(selection) : Span<const int16_t>(),
                 keep_heads} {}

  // The GIL guards `idle_`.
  std::string parse(std::string text, std::string source, size_t first_line) {
    if (idle_.empty()) idle_.push_back(std::make_unique<ChunkParser>(model_));
    std::unique_ptr<ChunkParser> parser = std::move(idle_.back());
    idle_.pop_back();
    std::string out;
    {
      const py::gil_scoped_release released;
      parser->parse({std::move(text), std::move(source), first_line}, options_, out);
    }
    idle_.push_back(std::move(parser));
    return out;
  }

  py::dict parse_stream(const py::function& read, const std::string& source,
                        const py::function& write, int threads) const {
    Chunker chunks = chunks_of(read, source);
    Stats stats;
    {
      const py::gil_scoped_release released;
      stats = pydfs::parse_stream(
          model_, options_, threads, [&](Chunk& chunk) { return chunks.next(chunk); },
          [&](std::string_view text) {
            const py::gil_scoped_acquire gil;
            write(py::bytes(text));
          });
    }
    return py::dict("sentences"_a = stats.sentences, "words"_a = stats.words,
                    "parse_seconds"_a = stats.parse_seconds,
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
  const Model& model_;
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
      .def(py::init<const Model&, const std::string&, double, bool, bool>(), py::keep_alive<1, 2>())
      .def("parse", &Engine::parse)
      .def("parse_stream", &Engine::parse_stream)
      .def("trace", &Engine::trace);
  py::class_<SentenceReader>(module, "SentenceReader")
      .def(py::init<py::function, const std::string&>())
      .def("next", &SentenceReader::next, WithoutGil());
}

}  // namespace pydfs::bindings
