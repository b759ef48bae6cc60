#include "formats/writers.h"

#include <stdexcept>

#include "formats/conllu_writer.h"
#include "formats/csv_writer.h"
#include "formats/jsonl_writer.h"
#include "formats/vrt_writer.h"
#include "formats/word_table.h"

namespace pydfs {

Writer writer_named(std::string_view format, bool with_entities) {
  using Out = std::string&;
  if (format == "conllu") return [](const Document& of, Out out) { write_conllu(of, out); };
  if (format == "jsonl")
    return [](const Document& of, Out out) { write_jsonl(of, of.sentences, out); };
  if (format == "vrt")
    return [=](const Document& of, Out out) { write_vrt(of, with_entities, out); };
  if (format == "csv") return [](const Document& of, Out out) { write_csv(of, ',', out); };
  if (format == "tsv") return [](const Document& of, Out out) { write_csv(of, '\t', out); };
  if (format == "parquet") return write_word_table;
  throw std::invalid_argument("no output format is called " + std::string(format));
}

}  // namespace pydfs
