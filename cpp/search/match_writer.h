// Writes a document's matches in place of the document.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/string_writer.h"
#include "search/matcher.h"

namespace pydfs::search {

// Threads may share one.
class MatchWriter {
 public:
  static constexpr size_t kMaxBytes = size_t{256} << 20;  // for one document

  // `format` is context, tsv (the same with guarded cells), conllu, jsonl, csv, or a concordance:
  // kwic, kwic-csv or kwic-tsv. Tables end with a column for each of the `meta_fields`. If
  // something is `counted`, such as `what.lemma` or `meta.year`, a match is a line of those values
  // instead. Throws std::invalid_argument for a bad one.
  MatchWriter(std::shared_ptr<const Query> query, std::string_view format,
              const std::vector<std::string>& counted, size_t limit,
              std::vector<std::string> meta_fields = {});

  // The fields of metadata among what is counted.
  std::vector<std::string> counted_meta_fields() const;
  std::string header() const;
  // Appends the first `limit` matches. Then come where each ends in `out`, and how many there
  // are, as 32-bit numbers. Throws InputError.
  void write(const Document& document, std::string_view source, std::string& out) const;

 private:
  enum class Format { kContext, kConllu, kJsonl, kCsv, kKwic, kValues };
  struct Cell {
    int node;  // For kNone, the key of `field` names a field of metadata.
    Field field;
  };
  class Rows;

  Cell cell_named(std::string_view name) const;
  void write_cell(std::string_view text, StringWriter& output) const;

  std::shared_ptr<const Query> query_;
  Format format_;
  char separator_;
  bool quotes_cells_;
  size_t limit_;
  std::vector<std::string> meta_fields_;
  std::vector<Cell> cells_;  // of a row of CSV, or of values
};

}  // namespace pydfs::search
