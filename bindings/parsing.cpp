#include <memory>

#include "bindings.h"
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
      parser.parse(clean_chunk(std::move(text), std::move(source), first_line), options_, {}, out);
    });
    return std::move(out.text);
  }

  // For each text, its JSON lines, or its CoNLL-U and its words' spans as pairs of 64-bit numbers.
  py::list parse_texts(const std::vector<std::string>& texts, bool jsonl) {
    Options options = options_;
    options.spans = !jsonl;
    options.jsonl = jsonl;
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
          parser.add(chunk, options, [&](size_t) { return out.stats.sentences + 1; }, out);
        }
      }
      parser.finish(options);
    });
    py::list all;
    for (const auto& [text, spans, stats, skipped] : results) {
      const py::bytes packed(reinterpret_cast<const char*>(spans.data()),
                             spans.size() * sizeof(CharSpan));
      all.append(py::make_tuple(text, packed));
    }
    return all;
  }

  // `output` is a `pydfs.cli._runs.Output`.
  py::dict parse_stream(const py::function& read, const std::string& source,
                        std::string_view format, const py::object& output) const {
    Chunker chunks = chunks_of(read, source, format_named(format));
    Options options = options_;
    options.jsonl = output.attr("jsonl").cast<bool>();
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
      stats =
          pydfs::parse_stream(model_, options, threads, first_id, chunks, {write, input_is_ready});
    }
    return py::dict("sentences"_a = stats.sentences, "words"_a = stats.words,
                    "read_seconds"_a = stats.read_seconds, "tag_seconds"_a = stats.tag_seconds,
                    "parse_seconds"_a = stats.parse_seconds,
                    "templates_evaluated"_a = stats.cost.spent,
                    "templates_unpruned"_a = stats.cost.unpruned);
  }

  py::dict trace(std::string text) const {
    const Chunk chunk = clean_chunk(std::move(text));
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
      lengths.push_back(static_cast<int32_t>(sentence.words.size()));
    for (const Word& word : document.words) {
      words.push_back(word.head);
      for (const Column column : {kDeprel, kUpos, kXpos})
        words.push_back(names.add(word.value(column)));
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
  module.def("count_lines", [](const py::bytes& text) { return count_lines(text); });
  module.def("read_columns", read_columns);
  py::class_<SentenceReader>(module, "SentenceReader")
      .def(py::init<py::function, const std::string&>())
      .def("next", &SentenceReader::next, WithoutGil());
}

}  // namespace pydfs::bindings
