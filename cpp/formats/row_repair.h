// Rewrites the rows of related formats and of spreadsheet exports as CoNLL-U.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/rows.h"

namespace pydfs {

// Methods throw InputError with a cause alone; the reader adds the place.
class RowRepair {
 public:
  // Whether the line names the columns: CoNLL-U Plus's comment, or a sheet's header row.
  static bool declares_columns(std::string_view line);
  // Takes such a line, and returns the comment that describes the rows as they will be.
  std::string declare(std::string_view line);
  bool has_declaration() const { return !sources_.empty(); }
  bool has_header_row() const { return has_header_row_; }
  size_t columns() const { return declared_; }

  // The ten columns, then any that were declared besides. `text` is the sentence's, if known.
  std::string row(std::string_view line, std::string_view text, bool from_sheet) const;

 private:
  std::vector<int> sources_;  // for each column out, the column in, or -1
  size_t declared_ = kColumns;
  bool has_header_row_ = false;
};

}  // namespace pydfs
