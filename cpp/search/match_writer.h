// Writes a document's matches in place of the document.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "search/matcher.h"

namespace pydfs::search {

// Threads may share one.
class MatchWriter {
 public:
  static constexpr size_t kMaxBytes = size_t{256} << 20;  // for one document

  // `format` is context, conllu, jsonl or csv. If something is `counted`, such as `what.lemma`,
  // a match is a line of those values instead. Throws std::invalid_argument for a bad one.
  MatchWriter(std::shared_ptr<const Query> query, std::string_view format,
              const std::vector<std::string>& counted, size_t limit);

  std::string header() const;
  // Appends the first `limit` matches. Then come where each ends in `out`, and how many there
  // are, as 32-bit numbers. Throws InputError.
  void write(const Document& document, std::string_view source, std::string& out) const;

 private:
  enum class Format { kContext, kConllu, kJsonl, kCsv, kValues };
  struct Cell {
    int node;
    Field field;
  };
  class Rows;

  Cell cell_named(std::string_view name) const;

  std::shared_ptr<const Query> query_;
  Format format_;
  size_t limit_;
  std::vector<Cell> cells_;  // of a row of CSV, or of values
};

}  // namespace pydfs::search
