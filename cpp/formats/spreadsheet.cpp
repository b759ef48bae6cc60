#include "formats/spreadsheet.h"

#include <algorithm>

#include "base/error.h"
#include "formats/chunker.h"
#include "text/rows.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

// Fewer tabs than this, in a sheet of eight or more columns, are an editor's strays.
constexpr size_t kLeastPadding = 7;

bool is_padded_with_tabs(std::string_view line, size_t columns) {
  const std::string_view padding = line.substr(line.find_last_not_of(" \t\r") + 1);
  const size_t tabs = std::count(padding.begin(), padding.end(), '\t');
  return tabs >= std::min(kLeastPadding, columns - 1);
}

bool has_quoted_annotation(std::string_view row, size_t columns) {
  if (is_quoted(cell_of(row, kId))) return true;
  const auto is_quoted_value = [&](Column column) {
    return cell_of(row, column).size() > 2 && is_quoted(cell_of(row, column));
  };
  return columns == kColumns && (is_quoted_value(kUpos) || is_quoted_value(kFeats));
}

}  // namespace

bool is_standard_comment(std::string_view line) {
  return !comment_value(line, "sent_id").empty() || !comment_value(line, "text").empty();
}

size_t quoted_length(std::string_view text) {
  if (!starts_with(text, "\"")) return 0;
  for (size_t at = 1; (at = text.find('"', at)) != text.npos; at += 2) {
    if (text.substr(at, 2) != "\"\"") return at + 1;
  }
  return 0;
}

bool is_quoted(std::string_view cell) {
  return !cell.empty() && quoted_length(cell) == cell.size();
}

std::string unquoted(std::string_view cell) {
  if (!is_quoted(cell)) return std::string(cell);
  std::string text;
  for (size_t at = 1; at + 1 < cell.size(); at += 1 + (cell[at] == '"')) text += cell[at];
  return text;
}

char separator_of(std::string_view row) {
  if (row.find('\t') != row.npos) return '\t';
  const size_t after = row.find_first_not_of("0123456789.-\"");
  if (after == row.npos || after == 0) return ' ';
  return row[after] == ',' || row[after] == ';' ? row[after] : ' ';
}

char padding_of_blank_row(std::string_view line, size_t columns) {
  if (const size_t at = line.find_first_of(",;"); at != line.npos) return line[at];
  return is_padded_with_tabs(line, columns) ? '\t' : 0;
}

char sheet_separator(std::string_view text, size_t columns) {
  bool is_sheet = false;
  while (!text.empty()) {
    const std::string_view line = without_bom(take_until(text, '\n')), content = trim(line);
    if (content.find_first_not_of(blanks_of(Format::kConllu)) == content.npos) {
      if (const char padding = padding_of_blank_row(line, columns)) return padding;
      break;
    }
    if (starts_with(content, "\"#")) {
      is_sheet = true;
    } else if (content[0] == '#') {
      is_sheet |= is_standard_comment(line) && is_padded_with_tabs(line, columns);
    } else if (const char separator = separator_of(content); separator == '\t') {
      is_sheet |= has_quoted_annotation(content, columns);
    } else if (separator != ' ') {
      return separator;
    }
  }
  return is_sheet ? '\t' : 0;
}

std::string unpadded_comment(std::string_view line, char separator) {
  if (const size_t length = quoted_length(line)) return unquoted(line.substr(0, length));
  if (line[0] == '"') {
    throw InputError("a comment starts with a quotation mark that nothing closes");
  }
  return std::string(line.substr(0, line.find_last_not_of(separator) + 1));
}

}  // namespace pydfs
