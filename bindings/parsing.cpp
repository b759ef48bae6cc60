#include <memory>

#include "bindings.h"
#include "formats/conllu_writer.h"
#include "formats/jsonl_writer.h"
#include "pipeline/engine.h"
#include "pipeline/stream.h"
#include "pipeline/trace.h"
#include "train/names.h"

namespace pydfs::bindings {
namespace {

Chunk clean_chunk(std::string text, std::string source = "<sentence>", size_t first_line = 1) {
  Chunk chunk{std::move(text), std::move(source), first_line};
  chunk.clean = true;
  return chunk;
}

Format format_named(std::string_view name) {
  return name == "text"         ? Format::kText
         : name == "horizontal" ? Format::kHorizontal
         : name == "vertical"   ? Format::kVertical
                                : Format::kConllu;
}

std::string parse(const Engine& engine, std::string text, std::string source, size_t first_line) {
  const Chunk chunk = clean_chunk(std::move(text), std::move(source), first_line);
  Parsed out;
  engine.borrow()->parse(chunk, engine.options(), {}, out);
  return std::move(out.text);
}

// For each text, its JSON lines, or its CoNLL-U and its words' spans as pairs of 64-bit numbers.
py::list parse_texts(const Engine& engine, const std::vector<std::string>& texts, bool jsonl) {
  std::vector<Document> documents;
  {
    const py::gil_scoped_release released;
    documents = engine.parse_texts(std::vector<std::string_view>(texts.begin(), texts.end()));
  }
  py::list all;
  for (Document& document : documents) {
    std::string text;
    jsonl ? write_jsonl(document, text) : write_conllu(document, text);
    const Span<CharSpan> spans = document.spans.fill(document.words());
    all.append(py::make_tuple(text, py::bytes(reinterpret_cast<const char*>(spans.data()),
                                              spans.size() * sizeof(CharSpan))));
  }
  return all;
}

// `output` is a `pydfs.cli._runs.Output`.
py::dict parse_stream(const Engine& engine, const py::function& read, const std::string& source,
                      std::string_view format, const py::object& output) {
  Chunker chunks = chunks_of(read, source, format_named(format));
  Options options = engine.options();
  if (output.attr("jsonl").cast<bool>()) options.write = write_jsonl;
  options.skip_faults = output.attr("skip_faults").cast<bool>();
  const auto threads = output.attr("threads").cast<int>();
  const auto first_id = output.attr("next_id").cast<uint64_t>();
  const auto write = [&](const Parsed& parsed) {
    const py::gil_scoped_acquire gil;
    for (const auto& [message, text] : parsed.skipped)
      output.attr("skip")(py::bytes(message), py::bytes(text));
    output.attr("write")(py::memoryview::from_memory(parsed.text), parsed.stats.sentences,
                         parsed.stats.words);
  };
  const auto input_is_ready = [&] {
    const py::gil_scoped_acquire gil;
    return output.attr("input_is_ready")().cast<bool>();
  };
  Stats stats;
  {
    const py::gil_scoped_release released;
    stats = pydfs::parse_stream(engine.model(), options, threads, first_id, chunks,
                                {write, input_is_ready});
  }
  return py::dict("sentences"_a = stats.sentences, "words"_a = stats.words,
                  "read_seconds"_a = stats.read_seconds, "tag_seconds"_a = stats.tag_seconds,
                  "parse_seconds"_a = stats.parse_seconds,
                  "templates_evaluated"_a = stats.cost.spent,
                  "templates_unpruned"_a = stats.cost.unpruned);
}

py::dict trace(const Engine& engine, std::string text) {
  const Chunk chunk = clean_chunk(std::move(text));
  Document document;
  read_conllu(chunk, document);
  if (document.words() == 0) throw InputError("the sentence has no words");
  const Trace trace = trace_parse(engine.model(), document.analyses, engine.options().thresholds);
  py::list stages;
  for (const Trace::Stage& stage : trace.stages) {
    stages.append(py::dict("templates"_a = stage.templates, "scored"_a = stage.scored,
                           "scores"_a = stage.scores, "weights"_a = stage.weights,
                           "undetermined"_a = stage.undetermined, "best"_a = stage.best));
  }
  return py::dict("arcs"_a = trace.arcs, "stages"_a = stages, "heads"_a = trace.heads,
                  "labels"_a = trace.labels);
}

// Columns of clean CoNLL-U as numbers; each word has a head, then a name for its label and tags.
py::tuple read_columns(std::string text) {
  const Chunk chunk = clean_chunk(std::move(text));
  Names names;
  std::vector<int32_t> words, lengths;
  {
    const py::gil_scoped_release released;
    Document document;
    read_conllu(chunk, document);
    for (const Sentence& sentence : document.sentences)
      lengths.push_back(static_cast<int32_t>(sentence.words));
    for (size_t word = 0; word < document.words(); ++word) {
      const Analysis& tags = document.analyses[word];
      words.insert(words.end(), {document.heads[word], names.add(document.labels[word]),
                                 names.add(tags.upos), names.add(tags.xpos)});
    }
  }
  return py::make_tuple(to_array(words), to_array(lengths), names.all());
}

// Yields, chunk by chunk, each sentence's clean text and the line of its first row.
class SentenceReader {
 public:
  SentenceReader(py::function read, const std::string& source)
      : read_(std::move(read)), chunks_(chunks_of(read_, source)) {}

  std::vector<std::pair<std::string, size_t>> next() {
    std::vector<std::pair<std::string, size_t>> sentences;
    while (sentences.empty() && chunks_.next(chunk_)) {
      document_.clear();
      read_conllu(chunk_, document_);
      for (const Sentence& sentence : document_.sentences) {
        write_conllu(document_, {&sentence, 1}, sentences.emplace_back("", sentence.line).first);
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
      .def(py::init([](const Archive& archive, const std::string& selection, double max_loss,
                       bool confidence, bool keep_heads, bool retag) {
        return std::make_unique<Engine>(
            archive, Settings{selection, max_loss, confidence, keep_heads, retag});
      }))
      .def_property_readonly(
          "model", [](const Engine& engine) -> const Model& { return engine.model().parser; })
      .def("parse_texts", parse_texts)
      .def("parse", parse, WithoutGil())
      .def("parse_stream", parse_stream)
      .def("trace", trace);
  module.def("count_lines", [](const py::bytes& text) { return count_lines(text); });
  module.def("read_columns", read_columns);
  py::class_<SentenceReader>(module, "SentenceReader")
      .def(py::init<py::function, const std::string&>())
      .def("next", &SentenceReader::next, WithoutGil());
}

}  // namespace pydfs::bindings
