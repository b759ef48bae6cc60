#include "text/conllu_reader.h"

#include <algorithm>

#include "base/error.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kColumnsComment = "# global.columns";
constexpr size_t kShortConllxColumns = 8;

// Finds the columns of a row, unless it does not have ten.
bool find_columns(std::string_view row, Word& word) {
  uint32_t starts[16];
  size_t found = 1;
  for (size_t at = 0; at < row.size(); ++at) {
    starts[found & 15] = static_cast<uint32_t>(at + 1);
    found += row[at] == '\t';
  }
  if (found != kColumns) return false;
  starts[0] = 0;
  starts[kColumns] = static_cast<uint32_t>(row.size() + 1);
  word.row = row.data();
  std::copy_n(starts, kColumns + 1, word.starts);
  return true;
}

class Reader {
 public:
  Reader(const Chunk& chunk, Document& document)
      : chunk_(chunk), document_(document), line_(chunk.first_line) {}

  void read() {
    const size_t invalid = find_invalid_utf8(chunk_.text);
    for (std::string_view rest = chunk_.text; !rest.empty(); ++line_) {
      std::string_view line = take_until(rest, '\n');
      if (invalid < chunk_.text.size() - rest.size()) {
        fail(kNotUtf8);
      }
      while (starts_with(line, kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
      while (!line.empty() && line.back() == '\r') line.remove_suffix(1);
      read_line(line);
    }
    end_sentence(document_.rows.size());
    // The vectors have stopped growing, so views of them are now safe.
    End start{0, 0};
    for (const End& end : ends_) {
      document_.sentences.push_back({{document_.rows.data() + start.row, end.row - start.row},
                                     {document_.words.data() + start.word, end.word - start.word},
                                     document_.rows[start.row].line});
      start = end;
    }
  }

 private:
  struct End {
    size_t row, word;
  };

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(chunk_.source, line_, cause);
  }

  void read_line(std::string_view line) {
    const std::string_view content = trim(line);
    if (content.empty()) {
      end_sentence(document_.rows.size());
    } else if (content.front() == '#') {
      if (starts_with(content, kColumnsComment)) check_declared_columns(content);
      document_.rows.push_back({line.substr(content.data() - line.data()), false, line_});
    } else if (content.front() == '"') {
      fail("a row starts with a quotation mark; export the sheet without quoting its cells");
    } else {
      Word word;
      if (!find_columns(line, word) || line.front() == '\t') {
        line = with_ten_columns(content);
        find_columns(line, word);
      }
      read_row(line, word);
    }
  }

  void check_declared_columns(std::string_view comment) const {
    if (split(comment.substr(kColumnsComment.size()), "= \t") !=
        split("ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC", " ")) {
      fail("CoNLL-U Plus columns are not supported; convert the file to the ten standard ones");
    }
  }

  // Accepts rows aligned with spaces or padded with tabs, and CoNLL-X without its last columns.
  std::string_view with_ten_columns(std::string_view row) {
    const bool tabbed = row.find('\t') != row.npos;
    const std::vector<std::string_view> cells = split(row, tabbed ? "\t" : " ");
    const size_t count = tabbed ? std::count(row.begin(), row.end(), '\t') + 1 : cells.size();
    // A space may be a mistyped tab, and eight words may be prose.
    const bool short_conllx = count == kShortConllxColumns && cells.size() == count &&
                              std::none_of(cells.begin() + kUpos, cells.end(), [](auto cell) {
                                return trim(cell).find(' ') != cell.npos;
                              });
    if (cells.size() != kColumns && !short_conllx) {
      fail(std::to_string(tabbed ? count : 1) + (tabbed ? " columns" : " column") +
           ", expected 10 separated by tabs; if this is running text, use --from text");
    }
    std::string& repaired = document_.repaired_rows.emplace_back(cells[0]);
    for (size_t column = 1; column < kColumns; ++column) {
      repaired.append("\t").append(column < cells.size() ? cells[column] : "_");
    }
    return repaired;
  }

  void read_row(std::string_view row, Word& word) {
    const std::string_view id = trim(word.raw(kId));
    const int number = to_number(id);
    if (number < 0) {
      read_range_or_empty_node(id);
    } else {
      expect_word(number, id);
      if (++words_ > kMaxWords) fail(too_many_words());
      if (word.raw(kForm).empty()) fail("FORM is empty");
      const std::string_view head = word.value(kHead);
      word.head = head.empty() ? kNoHead : to_number(head);
      if (word.head < 0 && !head.empty()) fail("HEAD is " + quote(head) + ", not a number or _");
      word.line = line_;
      document_.words.push_back(word);
    }
    document_.rows.push_back({row, number >= 0, line_});
    rows_with_ids_ = document_.rows.size();
  }

  void read_range_or_empty_node(std::string_view id) {
    const size_t mark = id.find_first_of("-.");
    const int first = to_number(id.substr(0, mark));
    const int second = mark == id.npos ? -1 : to_number(id.substr(mark + 1));
    if (first < 0 || second < 0 || (id[mark] == '-' && second < first)) {
      fail("ID is " + quote(id) + ", not a number, a range or an empty node");
    }
    if (id[mark] == '.') {
      if (first != words_) fail_order(id);
      return;
    }
    expect_word(first, id);
    range_end_ = second;
    range_line_ = line_;
  }

  void expect_word(int number, std::string_view id) {
    // IDs that start again mean a lost blank line; the comments since the last row go forward.
    if (number == 1 && words_ > 0) end_sentence(rows_with_ids_);
    if (number != words_ + 1) fail_order(id);
  }

  [[noreturn]] void fail_order(std::string_view id) const {
    fail("ID " + std::string(id) +
         (words_ ? " follows ID " + std::to_string(words_) + "; is a row missing or repeated?"
                 : " starts a sentence, expected 1; is a row missing, or a blank line misplaced?"));
  }

  void end_sentence(size_t row) {
    if (range_end_ > words_) {
      throw InputError(chunk_.source, range_line_, "the multiword token ends after the last word");
    }
    if (row > (ends_.empty() ? 0 : ends_.back().row)) {
      ends_.push_back({row, document_.words.size()});
    }
    words_ = range_end_ = 0;
  }

  const Chunk& chunk_;
  Document& document_;
  std::vector<End> ends_;
  size_t line_;
  size_t rows_with_ids_ = 0;
  size_t range_line_ = 0;
  int words_ = 0;  // of the open sentence
  int range_end_ = 0;
};

}  // namespace

void read_conllu(const Chunk& chunk, Document& document) {
  document.sentences.clear();
  document.rows.clear();
  document.words.clear();
  document.repaired_rows.clear();
  Reader(chunk, document).read();
}

}  // namespace pydfs
