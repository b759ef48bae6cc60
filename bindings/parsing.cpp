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
Engine::Pause pause_of(const py::object& pause) {
  return [&pause] {
    with_gil([&] {
      if (!pause.is_none()) pause();
    });
  };
}

Document parse_text(const Engine& engine, const std::string& text) {
  const py::object no_pause = py::none();
  const ReleasedGil released;
  return engine.parse_text(text, pause_of(no_pause));
}

// `languages` is empty, or has the one that each record states.
std::vector<Document> parse_texts(const Engine& engine, const std::vector<std::string>& texts,
                                  const std::vector<std::string>& languages,
                                  const py::object& pause) {
  const ReleasedGil released;
  std::vector<Engine::Text> records;
  for (const std::string& text : texts) records.push_back({text});
  for (size_t at = 0; at < languages.size(); ++at) records.at(at).language = languages[at];
  return engine.parse_records(records, pause_of(pause));
}

// Returns a code for each of the next sentences of one file.
std::vector<std::string> choose_languages(
    const Engine& engine, const std::vector<std::pair<const Document&, size_t>>& sentences,
    Carry& carry) {
  Document views;
  for (const auto& [document, number] : sentences) views.append(document, number, 1);
  engine.choose_languages(views, carry);
  std::vector<std::string> codes;
  for (const Sentence& sentence : views.sentences) codes.emplace_back(sentence.language);
  return codes;
}

// Each comes as its document, its number there and the name of its source. `languages` is empty if
// there is one model.
std::vector<Document> parse_sentences(
    const Engine& engine,
    const std::vector<std::tuple<const Document&, size_t, std::string>>& sentences,
    const std::vector<std::string>& languages) {
  const ModelSet& models = engine.models();
  Document views;
  for (const auto& [document, number, source] : sentences) {
    const Sentence& sentence = document.sentences.at(number);
    if (models.settings().keep_heads)
      check_heads_to_keep(document, sentence, source, models.has_single_roots());
    views.append(document, number, 1);
    if (models.chooser())
      views.sentences.back().language = languages.at(views.sentences.size() - 1);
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
  for (const Dispute& one : audit(engine.models().only().model.parser, treebank)) {
    found.append(py::make_tuple(one.sentence, one.id, kColumns[one.kind],
                                double(one.lead) / kScoreUnit, one.head, one.name));
  }
  return found;
}

py::dict trace(const Engine& engine, const Document& document, size_t number) {
  const Span<const Analysis> words = document.analyses_of(document.sentences.at(number));
  if (words.empty()) throw InputError("the sentence has no words");
  const auto& [model, options] = engine.models().only();
  const Trace trace = trace_parse(model, words, options.thresholds);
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

// Converts a `pydfs._parse.settings.Settings`.
Settings settings_of(const py::object& given) {
  Settings settings;
  const auto read = [&](const char* name, auto& field) {
    field = py::cast<std::remove_reference_t<decltype(field)>>(given.attr(name));
  };
  try {
    read("selection", settings.selection), read("max_loss", settings.max_loss);
    read("confidence", settings.confidence), read("keep_heads", settings.keep_heads);
    read("retag", settings.retag), read("entities", settings.entities);
    read("lines", settings.lines), read("abbreviations", settings.abbreviations);
    read("lexicon", settings.lexicon), read("enhanced", settings.enhanced);
  } catch (const py::cast_error&) {
    throw py::type_error("a setting has the wrong type: " + std::string(py::repr(given)));
  }
  return settings;
}

// `make_refiner` is None, or takes a model's archive.
ModelSet::FindTeacher teacher_finder(const py::object& make_refiner) {
  if (make_refiner.is_none()) return {};
  return [make_refiner](const Archive& archive) {
    return with_gil([&] { return PythonTeacher::share(make_refiner(Archive(archive))); });
  };
}

std::unique_ptr<Engine> engine_of_model(const Archive& archive, const py::object& settings,
                                        const py::object& make_refiner) {
  return std::make_unique<Engine>(archive, settings_of(settings), teacher_finder(make_refiner));
}

std::unique_ptr<Engine> engine_of_languages(std::shared_ptr<LanguageIdentifier> identifier,
                                            std::vector<std::pair<std::string, std::string>> files,
                                            const py::object& settings,
                                            const py::object& make_refiner) {
  const auto field = settings.attr("language_field").cast<std::optional<std::string>>();
  return std::make_unique<Engine>(
      ModelSet::LanguageModels{std::move(identifier), std::move(files), field.value_or("")},
      settings_of(settings), teacher_finder(make_refiner));
}

// The model of a language, or the only one.
const Model& model_of(const Engine& engine, std::string_view code) {
  const LanguageChooser* chooser = engine.models().chooser();
  return engine.models()[chooser ? chooser->identifier().find(code) : 0].model.parser;
}

}  // namespace

void register_parsing(py::module_& module) {
  py::class_<Carry>(module, "Carry");
  py::class_<Engine>(module, "Engine")
      .def(py::init(&engine_of_model))
      .def(py::init(&engine_of_languages))
      .def("model", model_of, "language"_a = "", py::return_value_policy::reference_internal,
           WithoutGil())
      .def("parse_text", parse_text)
      .def("parse_texts", parse_texts)
      .def("start_file",
           [](const Engine& engine, std::string opening) {
             RunOptions options;
             options.opening = std::move(opening);
             return first_carry(engine.models(), options);
           })
      .def("choose_languages", choose_languages, WithoutGil())
      .def("parse_sentences", parse_sentences, WithoutGil())
      .def("process", process, WithoutGil())
      .def("disputes", disputes)
      .def("trace", trace);
  module.def("count_lines", [](const py::bytes& text) { return count_lines(text); });
}

}  // namespace pydfs::bindings
