#include <memory>

#include "bindings.h"
#include "pipeline/audit.h"
#include "pipeline/engine.h"
#include "pipeline/process_request.h"
#include "pipeline/trace.h"
#include "teacher.h"

namespace pydfs::bindings {
namespace {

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

// Each is a sentence's number, a word's ID, the column, the lead, and the model's head and name.
py::list disputes(const Engine& engine,
                  const std::vector<std::pair<const Document&, size_t>>& sentences) {
  constexpr const char* kColumns[] = {"head", "deprel", "tag"};
  Document treebank;
  for (const auto& [document, number] : sentences) treebank.append(document, number, 1);
  py::list found;
  for (const Dispute& one : audit(engine.model().parser, treebank)) {
    found.append(py::make_tuple(one.sentence, one.id, kColumns[one.kind],
                                double(one.lead) / kScoreUnit, one.head, one.name));
  }
  return found;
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

std::string process(const Engine& engine, const std::string& data, const std::string& input,
                    const std::set<std::string>& tokenizer_options, bool tag, bool parse,
                    const std::string& output, const std::set<std::string>& output_options) {
  return process_request(engine, data,
                         {input, tokenizer_options, tag, parse, output, output_options});
}

}  // namespace

void register_parsing(py::module_& module) {
  py::class_<Engine>(module, "Engine")
      .def(py::init([](const Archive& archive, const std::string& selection, double max_loss,
                       bool confidence, bool keep_heads, bool retag, bool entities,
                       const std::string& lines, const std::vector<std::string>& abbreviations,
                       const decltype(Settings::lexicon)& lexicon, bool enhanced,
                       const py::object& refiner) {
        return std::make_unique<Engine>(
            archive,
            Settings{selection, max_loss, confidence, keep_heads, retag, entities, lines,
                     abbreviations, lexicon, enhanced},
            refiner.is_none() ? nullptr : std::make_shared<PythonTeacher>(refiner));
      }))
      .def_property_readonly(
          "model", [](const Engine& engine) -> const Model& { return engine.model().parser; })
      .def("parse_texts", parse_texts)
      .def("parse_sentences", parse_sentences, WithoutGil())
      .def("process", process, WithoutGil())
      .def("disputes", disputes)
      .def("trace", trace);
  module.def("count_lines", [](const py::bytes& text) { return count_lines(text); });
}

}  // namespace pydfs::bindings
