#include <memory>

#include "bindings.h"
#include "formats/jsonl_writer.h"
#include "pipeline/engine.h"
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

// `pause` is called now and then during long work, which it may end by raising an exception.
std::vector<Document> parse_texts(const Engine& engine, const std::vector<std::string>& texts,
                                  const py::object& pause) {
  const ReleasedGil released;
  return engine.parse_texts(std::vector<std::string_view>(texts.begin(), texts.end()), [&] {
    with_gil([&] {
      if (!pause.is_none()) pause();
    });
  });
}

// Each comes as its document, its number there and the name of its source.
std::vector<Document> parse_sentences(
    const Engine& engine,
    const std::vector<std::tuple<const Document&, size_t, std::string>>& sentences) {
  Document views;
  for (const auto& [document, number, source] : sentences) {
    const Sentence& sentence = document.sentences.at(number);
    if (engine.options().keep_heads) {
      check_heads_to_keep(document, sentence, source, engine.model().parser.style().single_root);
    }
    views.append(document, number, 1);
  }
  std::vector<Document> parsed;
  engine.annotate(views, [&](const Document& document) { parsed = each_sentence(document); });
  return parsed;
}

// `output` is a `pydfs.cli._runs.Output`.
py::dict parse_stream(const Engine& engine, const py::function& read, const std::string& source,
                      std::string_view format, const py::object& output) {
  Chunker chunks = chunks_of(read, source, format_named(format));
  Options options = engine.options();
  if (output.attr("jsonl").cast<bool>()) options.write = [](const Document& d, std::string& o) { write_jsonl(d, d.sentences, o); };
  options.skip_faults = output.attr("skip_faults").cast<bool>();
  const auto threads = output.attr("threads").cast<int>();
  const auto first_id = output.attr("next_id").cast<uint64_t>();
  const auto write = [&](const Parsed& parsed) {
    with_gil([&] {
      for (const auto& [message, text] : parsed.skipped)
        output.attr("skip")(py::bytes(message), py::bytes(text));
      output.attr("write")(py::memoryview::from_memory(parsed.text), parsed.stats.sentences,
                           parsed.stats.words);
    });
  };
  const auto input_is_ready = [&] {
    return with_gil([&] { return output.attr("input_is_ready")().cast<bool>(); });
  };
  Stats stats;
  {
    const ReleasedGil released;
    stats = pydfs::parse_stream(engine.model(), options, threads, first_id, chunks,
                                {write, input_is_ready});
  }
  return py::dict("sentences"_a = stats.sentences, "words"_a = stats.words,
                  "read_seconds"_a = stats.read_seconds, "tag_seconds"_a = stats.tag_seconds,
                  "parse_seconds"_a = stats.parse_seconds,
                  "templates_evaluated"_a = stats.cost.spent,
                  "templates_unpruned"_a = stats.cost.unpruned);
}

py::dict trace(const Engine& engine, const Document& document, size_t number) {
  const Span<const Analysis> words = document.analyses_of(document.sentences.at(number));
  if (words.empty()) throw InputError("the sentence has no words");
  const Trace trace = trace_parse(engine.model(), words, engine.options().thresholds);
  py::list stages;
  for (const Trace::Stage& stage : trace.stages) {
    stages.append(py::dict("templates"_a = stage.templates, "scored"_a = stage.scored,
                           "scores"_a = stage.scores, "weights"_a = stage.weights,
                           "undetermined"_a = stage.undetermined, "best"_a = stage.best));
  }
  return py::dict("arcs"_a = trace.arcs, "stages"_a = stages, "heads"_a = trace.heads,
                  "labels"_a = trace.labels);
}

}  // namespace

void register_parsing(py::module_& module) {
  py::class_<Engine>(module, "Engine")
      .def(py::init([](const Archive& archive, const std::string& selection, double max_loss,
                       bool confidence, bool keep_heads, bool retag, bool entities) {
        return std::make_unique<Engine>(
            archive, Settings{selection, max_loss, confidence, keep_heads, retag, entities});
      }))
      .def_property_readonly(
          "model", [](const Engine& engine) -> const Model& { return engine.model().parser; })
      .def("parse_texts", parse_texts)
      .def("parse_sentences", parse_sentences, WithoutGil())
      .def("parse_stream", parse_stream)
      .def("trace", trace);
  module.def("count_lines", [](const py::bytes& text) { return count_lines(text); });
}

}  // namespace pydfs::bindings
