#include "formats/writers.h"

#include <stdexcept>

#include "formats/conllu_writer.h"
#include "formats/csv_writer.h"
#include "formats/jsonl_writer.h"
#include "formats/vrt_writer.h"
#include "formats/word_table.h"

namespace pydfs {

Writer writer_named(std::string_view format, bool with_entities,
                    const std::vector<std::string>& meta_fields) {
  using Out = std::string&;
  if (format == "conllu") return [](const Document& of, Out out) { write_conllu(of, out); };
  if (format == "jsonl")
    return [](const Document& of, Out out) { write_jsonl(of, of.sentences, out); };
  if (format == "vrt")
    return [=](const Document& of, Out out) { write_vrt(of, with_entities, out); };
  if (format == "csv")
    return [=](const Document& of, Out out) { write_csv(of, ',', meta_fields, out); };
  if (format == "tsv")
    return [=](const Document& of, Out out) { write_csv(of, '\t', meta_fields, out); };
  if (format == "parquet")
    return [=](const Document& of, Out out) { write_word_table(of, meta_fields, out); };
  throw std::invalid_argument("no output format is called " + std::string(format));
}

}  // namespace pydfs
