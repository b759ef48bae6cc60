// Runs over whole files. `output` is always a `pydfs.cli._runs.Output`.
#include "bindings.h"
#include "formats/csv_writer.h"
#include "formats/metadata.h"
#include "formats/record_chunker.h"
#include "formats/vrt_reader.h"
#include "formats/vrt_tags.h"
#include "formats/vrt_writer.h"
#include "pipeline/engine.h"
#include "pipeline/stream.h"
#include "search/collocations.h"
#include "search/match_writer.h"
#include "ud/triples.h"

namespace pydfs::bindings {
namespace {

Format format_named(std::string_view name) {
  return name == "text"         ? Format::kText
         : name == "horizontal" ? Format::kHorizontal
         : name == "vertical"   ? Format::kVertical
         : name == "vrt"        ? Format::kVrt
                                : Format::kConllu;
}

// Null unless the run selects records or fields.
MetadataFilter* filter_of(const py::object& output) {
  return output.attr("metadata").attr("filter").cast<MetadataFilter*>();
}

RunOptions options_for(const Engine& engine, const std::string& name, const py::object& output) {
  const Settings& settings = engine.models().settings();
  RunOptions options = engine.models().run_options();
  options.opening = output.attr("opening").cast<std::string>();
  options.skip_errors = output.attr("skip_errors").cast<bool>();
  const py::object format = output.attr("format");
  if (py::isinstance<py::str>(format)) {
    options.write =
        writer_named(format.cast<std::string>(), settings.entities,
                     output.attr("metadata").attr("columns").cast<std::vector<std::string>>());
    return options;
  }
  options.spare_given_trees = !settings.retag && !settings.entities;
  options.only_trees = true;
  if (py::isinstance<TripleWriter>(format)) {
    options.write = [triples = format.cast<const TripleWriter*>()](
                        const Document& of, std::string& out) { triples->write(of, out); };
    return options;
  }
  if (py::isinstance<search::CollocationWriter>(format)) {
    options.write = [counter = format.cast<const search::CollocationWriter*>()](
                        const Document& of, std::string& out) { counter->write(of, out); };
    return options;
  }
  options.write = [matches = format.cast<const search::MatchWriter*>(), name](
                      const Document& of, std::string& out) { matches->write(of, name, out); };
  return options;
}

py::dict run(const Engine& engine, const Source& source, const std::string& name,
             const py::object& output) {
  RunOptions options = options_for(engine, name, output);
  if (MetadataFilter* filter = filter_of(output)) options.write = filter->wrap(options.write);
  const auto threads = output.attr("threads").cast<int>();
  const auto first_id = output.attr("next_id").cast<uint64_t>();
  const auto write = [&](const Parsed& parsed) {
    with_gil([&] {
      for (const auto& [message, text] : parsed.skipped)
        output.attr("skip")(py::bytes(message), py::bytes(text));
      output.attr("write")(py::memoryview::from_memory(parsed.text), parsed.stats.sentences,
                           parsed.stats.words, parsed.stats.words_by_language);
    });
  };
  const auto input_is_ready = [&] {
    return with_gil([&] { return output.attr("input_is_ready")().cast<bool>(); });
  };
  Stats stats;
  {
    const ReleasedGil released;
    stats =
        parse_stream(engine.models(), options, threads, first_id, source, {write, input_is_ready});
  }
  return py::dict("sentences"_a = stats.sentences, "words"_a = stats.words,
                  "refined_words"_a = stats.refined_words,
                  "unparsed_texts"_a = stats.unparsed_texts, "read_seconds"_a = stats.read_seconds,
                  "tag_seconds"_a = stats.tag_seconds, "parse_seconds"_a = stats.parse_seconds,
                  "templates_evaluated"_a = stats.cost.spent,
                  "templates_unpruned"_a = stats.cost.unpruned);
}

py::dict parse_file(const Engine& engine, const py::function& read, const std::string& name,
                    std::string_view format, const py::object& record, const py::object& output) {
  Chunker chunks = chunks_of(read, name, format_named(format), record_of(record));
  return run(engine, Source::of(chunks), name, output);
}

// `batches` yields lists of `pydfs._io.records.Piece`.
py::dict parse_records(const Engine& engine, const py::iterator& batches, const std::string& name,
                       std::string_view format, size_t vrt_columns, const py::object& output) {
  RecordChunker chunks(name, format_named(format), vrt_columns);
  // A text that the filter refuses need not be parsed. Vertical input comes in pieces of records.
  MetadataFilter* const filter = format == "text" ? filter_of(output) : nullptr;
  const auto read_more = [&] {
    return with_gil([&] {
      const py::object pieces = py::module_::import("builtins").attr("next")(batches, py::none());
      if (pieces.is_none()) return false;
      for (const py::handle piece : pieces) {
        auto [text, line, record] = piece.cast<std::tuple<std::string, size_t, py::object>>();
        const std::shared_ptr<const Record> converted = record_of(record);
        if (filter && converted && !filter->accepts(converted.get())) continue;
        chunks.add(std::move(text), line, converted);
      }
      return true;
    });
  };
  const auto take = [&](std::vector<Chunk>& taken, bool, size_t portion) {
    return chunks.take(taken, portion);
  };
  return run(engine, {take, read_more}, name, output);
}

std::vector<std::string> vrt_sentences(std::string text, std::string name, size_t line) {
  const Chunk chunk{std::move(text), std::move(name), line, Format::kVrt};
  Document document;
  read_vrt(chunk, document);
  std::vector<std::string> texts;
  for (const Sentence& sentence : document.sentences) {
    if (sentence.words > 0) texts.emplace_back(sentence.text);
  }
  return texts;
}

py::bytes csv_row(const std::vector<std::string>& cells, char separator) {
  std::string row;
  for (const std::string& cell : cells) {
    StringWriter writer(row);
    write_csv_cell(cell, writer);
    writer << (&cell == &cells.back() ? '\n' : separator);
  }
  return row;
}

}  // namespace

void register_streams(py::module_& module) {
  py::class_<MetadataFilter>(module, "MetadataFilter")
      .def(py::init<std::optional<MetadataFilter::Names>,
                    std::map<std::string, MetadataFilter::Names>>())
      .def("fields_seen", &MetadataFilter::fields_seen);
  module.def("parse_file", parse_file);
  module.def("parse_records", parse_records);
  module.def("columns_comment",
             [](std::string_view start) { return py::bytes(columns_comment(start)); });
  module.def("csv_row", csv_row, "cells"_a, "separator"_a = ',');
  module.def("count_vrt_columns", count_vrt_columns);
  module.def("vrt_sentences", vrt_sentences);
  module.def("vrt_attributes", attributes_of);
  module.attr("NOT_UTF8") = kNotUtf8;
  module.attr("END_OF_TEXT") = py::bytes(kEndOfText);
}

}  // namespace pydfs::bindings
