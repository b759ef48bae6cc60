#include "formats/row_repair.h"

#include <algorithm>

#include "base/error.h"
#include "formats/spreadsheet.h"

namespace pydfs {
namespace {

using RowCells = std::vector<std::string>;
using std::to_string;

constexpr std::string_view kNames[kColumns] = {"ID",    "FORM", "LEMMA",  "UPOS", "XPOS",
                                               "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"};
constexpr std::string_view kUniversalTags =
    " ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X ";
constexpr size_t kShortConllxColumns = 8, kConll2009Columns = 12;

RowCells split_cells(std::string_view line, char separator) {
  if (separator == ' ') {
    const std::vector<std::string_view> pieces = split(line, " ");
    return {pieces.begin(), pieces.end()};
  }
  RowCells cells;
  while (!line.empty()) {
    const size_t end = line.find(separator, separator == '\t' ? 0 : quoted_length(line));
    cells.emplace_back(line.substr(0, end));
    line.remove_prefix(end == line.npos ? line.size() : end + 1);
  }
  while (!cells.empty() && trim(cells.back()).empty()) cells.pop_back();
  return cells;
}

// Not every sheet adds quotes. They are the sheet's if it quotes tags too, or if they are those
// that it would add and the sentence's text does not have them.
void remove_sheet_quotes(RowCells& cells, bool surely, std::string_view text) {
  surely |= !cells.empty() && is_quoted(cells[kId]);
  surely |= cells.size() > kUpos && is_quoted(cells[kUpos]) && cells[kUpos].size() > 2;
  for (std::string& cell : cells) {
    const bool needed = is_quoted(cell) && unquoted(cell).find_first_of("\",;") != cell.npos;
    if (surely || (needed && text.find(cell) == text.npos)) cell = unquoted(cell);
  }
}

bool is_conll2009(const RowCells& cells) {
  if (cells.size() < kConll2009Columns || to_number(cells[kHead]) >= 0) return false;
  const auto is_head = [](const std::string& cell) { return cell == "_" || to_number(cell) >= 0; };
  return is_head(cells[8]) && is_head(cells[9]);
}

// Predicted columns stand in for missing gold ones; what has no column of its own goes to MISC.
RowCells from_conll2009(const RowCells& cells) {
  constexpr std::string_view kTwins[] = {"PLEMMA", "PPOS", "PFEAT", "PHEAD", "PDEPREL"};
  std::string misc;
  const auto keep = [&](const std::string& name, std::string value) {
    std::replace(value.begin(), value.end(), '|', ',');
    if (value != "_" && !value.empty()) misc += (misc.empty() ? "" : "|") + name + "=" + value;
  };
  RowCells merged;
  for (size_t pair = 0; pair < std::size(kTwins); ++pair) {
    const std::string &gold = cells[2 + 2 * pair], &predicted = cells[3 + 2 * pair];
    merged.push_back(gold == "_" && pair < 3 ? predicted : gold);
    if (predicted != merged.back()) keep(std::string(kTwins[pair]), predicted);
  }
  for (size_t at = kConll2009Columns; at < cells.size(); ++at) {
    keep(at == 12 ? "FILLPRED" : at == 13 ? "PRED" : "APRED" + to_string(at - 13), cells[at]);
  }
  const bool universal = kUniversalTags.find(" " + merged[1] + " ") != kUniversalTags.npos;
  return {cells[0],
          cells[1],
          merged[0],
          universal ? merged[1] : "_",
          universal ? "_" : merged[1],
          merged[2],
          merged[3],
          merged[4],
          "_",
          misc};
}

RowCells in_standard_order(RowCells cells, char separator) {
  if (is_conll2009(cells)) return from_conll2009(cells);
  const size_t count = cells.size();
  // A space may be a mistyped tab, and eight words may be prose.
  const auto doubtful = [](const std::string& cell) {
    return cell.empty() || trim(cell).find(' ') != cell.npos;
  };
  const bool short_conllx =
      count == kShortConllxColumns && std::none_of(cells.begin() + kUpos, cells.end(), doubtful);
  if (count > kColumns) cells.erase(std::remove(cells.begin(), cells.end(), ""), cells.end());
  if (cells.size() == kColumns || short_conllx) return cells;
  if (separator == ' ' || count == 1) {
    throw InputError(
        "1 column, expected 10 separated by tabs; if this is running text, use --from text");
  }
  throw InputError(
      to_string(count) +
      " columns, expected 10; repair the row, or name the columns in a first line such "
      "as `# global.columns = ID FORM UPOS`");
}

}  // namespace

bool RowRepair::declares_columns(std::string_view line) {
  if (starts_with(line, "\"")) line.remove_prefix(1);
  if (starts_with(line, "#")) return !comment_value(line, "global.columns").empty();
  const std::vector<std::string_view> names = split(line.substr(0, 200), "\t ,;\"\r");
  return !names.empty() && names[0] == "ID" && std::count(names.begin(), names.end(), "FORM");
}

std::string RowRepair::declare(std::string_view line) {
  const std::vector<std::string_view> names = split(line.substr(line.find('=') + 1), "\t ,;\"\r");
  std::string comment = "# global.columns =";
  declared_ = names.size();
  has_header_row_ = !starts_with(line, "#");
  sources_.clear();
  const auto add = [&](std::string_view name, size_t source) {
    sources_.push_back(source < names.size() ? static_cast<int>(source) : -1);
    comment.append(" ").append(name);
  };
  for (const std::string_view name : kNames)
    add(name, std::find(names.begin(), names.end(), name) - names.begin());
  if (sources_[kId] < 0 || sources_[kForm] < 0)
    throw InputError("the columns must include ID and FORM");
  for (size_t at = 0; at < names.size(); ++at) {
    if (!std::count(sources_.begin(), sources_.begin() + kColumns, at)) add(names[at], at);
  }
  return comment;
}

std::string RowRepair::row(std::string_view line, std::string_view text, bool from_sheet) const {
  const char separator = separator_of(line);
  RowCells cells = split_cells(line, separator);
  if (from_sheet) remove_sheet_quotes(cells, separator != '\t', text);
  if (!has_declaration()) {
    cells = in_standard_order(std::move(cells), separator);
    cells.resize(kColumns);
  } else if (cells.size() == declared_) {
    RowCells ordered;
    for (const int source : sources_) ordered.push_back(source < 0 ? "" : cells[source]);
    cells = std::move(ordered);
  } else {
    throw InputError(to_string(cells.size()) + " columns, but " + to_string(declared_) +
                     " are declared");
  }
  std::string row = cells[kId];
  for (size_t at = 1; at < cells.size(); ++at)
    row.append("\t").append(cells[at].empty() && at != kForm ? "_" : cells[at]);
  return row;
}

}  // namespace pydfs
