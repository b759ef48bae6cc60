#include "formats/conllu_reader.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/simd.h"
#include "formats/record_comments.h"
#include "formats/row_repair.h"
#include "formats/spreadsheet.h"
#include "text/rows.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

// A bit for each tab in the 64 bytes from `first`.
uint64_t find_tabs(std::string_view row, size_t first) {
  uint64_t tabs = 0;
  if (row.size() - first < 16) {
    for (size_t at = first; at < row.size(); ++at)
      tabs |= uint64_t{row[at] == '\t'} << (at - first);
    return tabs;
  }
  // Near the end the loads overlap, so that none leaves the row and none needs a branch.
  for (size_t step = 0; step < 64; step += 16) {
    const size_t at = std::min(step, row.size() - first - 16);
    tabs |= uint64_t{bits_of(load<I8x16>(row.data() + first + at) == '\t')} << at;
  }
  return tabs;
}

// A row, cut at its tabs.
struct Cells {
  std::string_view row;
  uint32_t starts[kColumns + 2];  // of each column, as if the row ended in a tab

  std::string_view raw(Column column) const {
    return {row.data() + starts[column], starts[column + 1] - starts[column] - 1};
  }
  std::string_view extra() const {
    return starts[kColumns] < row.size() ? row.substr(starts[kColumns]) : std::string_view();
  }
};

// Without padding, and empty where it is `_`.
std::string_view value_of(std::string_view cell) {
  if (cell.empty()) return {};
  if (__builtin_expect((uint8_t(cell.front()) <= ' ') | (uint8_t(cell.back()) <= ' '), false)) {
    if ((cell = trim(cell)).empty()) return {};
  }
  return {cell.data(), cell.size() - ((cell.size() == 1) & (cell[0] == '_'))};
}

// Finds where the first ten columns start and end, and returns how many there are.
size_t find_columns(std::string_view row, Cells& cells) {
  uint32_t* starts = cells.starts;
  size_t found = 1;
  for (size_t at = 0; at < row.size(); at += 64) {
    for (uint64_t tabs = find_tabs(row, at); tabs; tabs &= tabs - 1) {
      starts[std::min<size_t>(found++, kColumns + 1)] = uint32_t(at + 1 + __builtin_ctzll(tabs));
    }
  }
  if (found < kColumns) return found;
  starts[0] = 0;
  if (found == kColumns) starts[kColumns] = static_cast<uint32_t>(row.size() + 1);
  cells.row = row;
  return found;
}

class ConlluReader {
 public:
  ConlluReader(const Chunk& chunk, Document& document)
      : chunk_(chunk),
        document_(document),
        record_(chunk.record),
        opens_record_(chunk.opens_record),
        line_(chunk.first_line),
        block_(chunk.text),
        blank_before_(chunk.blank_before) {
    open_.first_word = document.words(), open_.first_non_word = document.non_words.size();
    non_words_before_ids_ = open_.first_non_word;
  }

  void read() {
    if (!chunk_.columns.empty()) repaired([&] { return repair_.declare(chunk_.columns); });
    const size_t invalid = find_invalid_utf8(chunk_.text);
    for (std::string_view rest = chunk_.text; !rest.empty(); ++line_) {
      std::string_view line = take_until(rest, '\n');
      if (invalid < chunk_.text.size() - rest.size()) {
        fail(kNotUtf8);
      }
      line = without_bom(line);
      while (!line.empty() && line.back() == '\r') line.remove_suffix(1);
      read_line(line, rest);
    }
    end_sentence(document_.non_words.size());
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(chunk_.source, line_, cause);
  }

  template <class Repair>
  std::string_view repaired(Repair repair) {
    try {
      return document_.store.keep(repair());
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  void read_line(std::string_view line, std::string_view rest) {
    const std::string_view content = trim(line);
    const bool numbered = !line.empty() && line[0] >= '0' && line[0] <= '9';
    if (!numbered && read_other_line(line, content, rest)) return;
    Cells word;
    const size_t columns = find_columns(line, word);
    const bool from_sheet = line.find('"') != line.npos && sheet();
    const bool standard =
        columns == kColumns && line[0] != '\t' && !repair_.has_declaration() && !from_sheet;
    if (!standard && !(chunk_.clean && columns >= kColumns)) {
      line = repaired([&] { return repair_.row(content, text_, from_sheet); });
      find_columns(line, word);
    }
    read_row(word);
  }

  // The separator of the spreadsheet that the open sentence was saved from, or 0. Quotes and
  // padding are removed only then, since valid CoNLL-U may have them as its own.
  char sheet() {
    if (chunk_.clean) return 0;
    if (!sheet_) {
      sheet_ = sheet_separator(block_, repair_.columns());
      if (!*sheet_) sheet_ = padding_of_blank_row(blank_before_, repair_.columns());
      if (!*sheet_ && repair_.has_header_row()) sheet_ = '\t';
    }
    return *sheet_;
  }

  // Reads a blank line or a comment, or returns false.
  bool read_other_line(std::string_view line, std::string_view content, std::string_view rest) {
    if (content.find_first_not_of(blanks_of(Format::kConllu)) == content.npos) {
      end_sentence(document_.non_words.size());
      text_ = {}, sheet_ = {};
      blank_before_ = line, block_ = rest;
      return true;
    }
    if (!chunk_.clean && RowRepair::declares_columns(content)) {
      line = repaired([&] { return repair_.declare(content); });
      sheet_ = {};
    } else if (content[0] == '#' || (!chunk_.clean && starts_with(content, "\"#"))) {
      line = tidy_comment(line.substr(content.data() - line.data()));
    } else {
      return false;
    }
    if (const std::string_view text = comment_value(line, "text"); !text.empty()) text_ = text;
    add_non_word(NonWordLine::kComment, line);
    return true;
  }

  std::string_view tidy_comment(std::string_view line) {
    const char last = line.back();
    if (line[0] == '#' && last != '\t' && last != ',' && last != ';') return line;
    if (line[0] == '"' || sheet()) return repaired([&] { return unpadded_comment(line, sheet()); });
    return is_standard_comment(line) ? trim(line) : line;
  }

  void add_non_word(NonWordLine::Kind kind, std::string_view row, int words = 0) {
    document_.non_words.push_back({kind, words_, words, row});
  }

  void read_row(const Cells& cells) {
    const std::string_view id = trim(cells.raw(kId));
    if (const int number = to_number(id); number < 0) {
      read_range_or_empty_node(cells.row, id);
    } else {
      expect_word(number, id);
      if (++words_ > kMaxWords) fail(too_many_words());
      add_word(cells);
    }
    non_words_before_ids_ = document_.non_words.size();
  }

  void add_word(const Cells& cells) {
    const auto value = [&](Column column) { return value_of(cells.raw(column)); };
    std::string_view form = cells.raw(kForm);
    if (form.empty()) fail("FORM is empty");
    if (!chunk_.clean && !trim(form).empty()) form = trim(form);
    const std::string_view head = value(kHead);
    std::string_view deps = value(kDeps), misc = value(kMisc);
    // CoNLL-X has PHEAD and PDEPREL here. A number alone is never valid as DEPS.
    if (!deps.empty() && !chunk_.clean && to_number(deps) >= 0) {
      deps = {};
      if (misc.find('=') == misc.npos) misc = {};
    }
    const int number = head.empty() ? kNoHead : to_number(head);
    if (number < 0 && !head.empty()) fail("HEAD is " + quote(head) + ", not a number or _");
    const size_t word = document_.words();
    document_.analyses.push_back({form, value(kLemma), value(kUpos), value(kXpos), value(kFeats)});
    document_.heads.push_back(number);
    document_.labels.push_back(value(kDeprel));
    document_.misc.set(word, misc);
    if (!deps.empty()) document_.deps.set(word, deps);
    if (!cells.extra().empty()) document_.extra.set(word, cells.extra());
  }

  void read_range_or_empty_node(std::string_view row, std::string_view id) {
    const size_t mark = id.find_first_of("-.");
    const int first = to_number(id.substr(0, mark));
    const int second = mark == id.npos ? -1 : to_number(id.substr(mark + 1));
    if (first < 0 || second < 0 || (id[mark] == '-' && second < first)) {
      fail("ID is " + quote(id) +
           ", not a number, a range or an empty node; has a spreadsheet made a date of it?");
    }
    if (id[mark] == '.') {
      if (first != words_) fail_order(id);
      return add_non_word(NonWordLine::kEmptyNode, row);
    }
    expect_word(first, id);
    add_non_word(NonWordLine::kMultiword, row, second - first + 1);
    range_end_ = second;
    range_line_ = line_;
  }

  void expect_word(int number, std::string_view id) {
    // IDs that start again mean a lost blank line; the comments since the last row go forward.
    if (number == 1 && words_ > 0) end_sentence(non_words_before_ids_);
    if (number != words_ + 1) fail_order(id);
  }

  [[noreturn]] void fail_order(std::string_view id) const {
    fail("ID " + std::string(id) +
         (words_ ? " follows ID " + std::to_string(words_) + "; is a row missing or repeated?"
                 : " starts a sentence, expected 1; is a row missing, or a blank line misplaced?"));
  }

  void open_record(const NonWordLine* first) {
    std::string comments;
    for (; first != document_.non_words_of(open_).end(); ++first) (comments += first->row) += '\n';
    record_ = read_record_comments(comments);
    opens_record_ = true;
  }

  // Any non-word lines from `end_non_word` on go to the next sentence.
  void end_sentence(size_t end_non_word) {
    if (range_end_ > words_) {
      throw InputError(chunk_.source, range_line_, "the multiword token ends after the last word");
    }
    const size_t carried = document_.non_words.size() - end_non_word;
    for (size_t at = 0; at < carried; ++at) document_.non_words[end_non_word + at].words_before = 0;
    open_.words = words_, open_.non_words = end_non_word - open_.first_non_word;
    open_.line = line_ - carried - open_.words - open_.non_words;
    for (const NonWordLine& non_word : document_.non_words_of(open_)) {
      if (const auto id = comment_value(non_word.row, "sent_id"); !id.empty()) open_.id = id;
      if (const auto text = comment_value(non_word.row, "text"); !text.empty()) open_.text = text;
      if (const auto code = comment_value(non_word.row, "lang"); !code.empty())
        open_.language = code;
      if (starts_with(non_word.row, kNewDocument)) open_record(&non_word);
    }
    open_.record = record_;
    open_.opens_record = open_.words > 0 && std::exchange(opens_record_, false);
    if (open_.words + open_.non_words > 0) document_.sentences.push_back(open_);
    open_ = {};
    open_.first_word = document_.words(), open_.first_non_word = end_non_word;
    words_ = range_end_ = 0;
  }

  const Chunk& chunk_;
  Document& document_;
  RowRepair repair_;
  std::string_view text_;  // of the open sentence
  Sentence open_;
  std::shared_ptr<const Record> record_;
  bool opens_record_;
  size_t line_;
  std::string_view block_;  // the chunk from the last blank line on
  std::string_view blank_before_;
  std::optional<char> sheet_;
  size_t non_words_before_ids_;  // up to the last row that is not a comment
  size_t range_line_ = 0;
  int words_ = 0;  // of the open sentence
  int range_end_ = 0;
};

}  // namespace

void read_conllu(const Chunk& chunk, Document& document) { ConlluReader(chunk, document).read(); }

std::string columns_comment(std::string_view start) {
  while (!start.empty()) {
    const std::string_view line = trim(without_bom(take_until(start, '\n')));
    if (RowRepair::declares_columns(line)) return RowRepair().declare(line);
    if (!line.empty() && line[0] != '#') break;
  }
  return {};
}

}  // namespace pydfs
