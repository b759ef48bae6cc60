#include "formats/vrt_reader.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "formats/plain_text.h"
#include "formats/vrt_tags.h"
#include "text/rows.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

size_t count_columns(std::string_view line) {
  return 1 + std::count(line.begin(), line.end(), '\t');
}

class VrtReader {
 public:
  VrtReader(const Chunk& chunk, Document& document)
      : chunk_(chunk), document_(document), opens_record_(chunk.opens_record) {
    start_sentence();
  }

  void read() {
    if (const size_t at = find_invalid_utf8(chunk_.text); at != chunk_.text.npos)
      chunk_.fail(at, kNotUtf8);
    for (std::string_view rest = chunk_.text; !rest.empty();) {
      std::string_view line = without_bom(take_until(rest, '\n'));
      while (!line.empty() && line.back() == '\r') line.remove_suffix(1);
      if (trim(line).empty()) {
        if (!in_element_ && open_.words > 0) end_sentence();
      } else {
        is_vrt_tag(trim(line)) ? read_tag(trim(line)) : read_token(line);
      }
    }
    end_sentence();
  }

 private:
  void read_tag(std::string_view tag) {
    const bool closes = tag[1] == '/';
    std::string_view name = tag.substr(1 + closes);
    name = name.substr(0, name.find_first_of(" \t/>"));
    const bool is_sentence = name == "s" || name == "sentence";
    const bool is_paragraph = name == "p" || name == "paragraph";
    const bool is_block = is_paragraph || name == "text" || name == "doc" || name == "head";
    if (open_.words > 0 && (is_sentence ? !closes : is_block && !in_element_)) end_sentence();
    document_.non_words.push_back({NonWordLine::kMarkup, int(open_.words), 0, tag});
    open_.opens_paragraph |= is_paragraph && !closes && open_.words == 0;
    if (name == "g" && open_.words > 0) glue();
    if (name == kMultiwordElement) end_multiword();
    if (name == kMultiwordElement && !closes) start_multiword(attribute_of(tag, "form"));
    if (!is_sentence) return;
    in_element_ = !closes && !ends_with(tag, "/>");
    if (closes && open_.words > 0) end_sentence();
    if (const std::string id = attribute_of(tag, "id"); !id.empty()) set_id(id);
  }

  // IDs in the file are often unique only within their text.
  void set_id(std::string_view id) {
    const std::string_view prefix = chunk_.record ? chunk_.record->id_prefix : std::string_view();
    scratch_ = starts_with(id, prefix) ? "" : prefix;
    for (const char byte : id) scratch_ += uint8_t(byte) <= ' ' || byte == '/' ? '_' : byte;
    open_.id = document_.store.keep(scratch_);
  }

  void glue() {
    if (multiword_ || !std::exchange(spaced_, false)) return;
    if (ended_multiword_) {
      std::string_view& row = document_.non_words[*ended_multiword_].row;
      scratch_ = row.substr(0, row.size() - 1);
      row = document_.store.keep(scratch_.append(kNoSpaceAfter));
      return;
    }
    const size_t word = document_.words() - 1;
    scratch_ = document_.misc[word];
    scratch_.append(scratch_.empty() ? "" : "|").append(kNoSpaceAfter);
    document_.misc.set(word, document_.store.keep(scratch_));
  }

  void start_multiword(std::string_view form) {
    if (trim(form).empty()) return;
    scratch_.clear();
    {
      StringWriter writer(scratch_);
      write_plainly(trim(form), writer);
    }
    multiword_ = document_.non_words.size();
    document_.non_words.push_back(
        {NonWordLine::kMultiword, int(open_.words), 0, document_.store.keep(scratch_)});
  }

  // Until now, the token's row has held only its form.
  void end_multiword() {
    if (!multiword_) return;
    const size_t place = *std::exchange(multiword_, std::nullopt);
    NonWordLine& token = document_.non_words[place];
    token.words = open_.words - token.words_before;
    if (token.words > 0) add_to_text(token.row);
    if (token.words < 2) {
      document_.non_words.erase(document_.non_words.begin() + place);
      return;
    }
    token.row = document_.store.keep(std::to_string(token.words_before + 1) + "-" +
                                     std::to_string(open_.words) + "\t" + std::string(token.row) +
                                     "\t_\t_\t_\t_\t_\t_\t_\t_");
    ended_multiword_ = place;
  }

  void add_to_text(std::string_view form) {
    if (std::exchange(spaced_, true)) text_ += ' ';
    text_ += form;
  }

  // The new columns will follow a line's own, so all lines need the same number of those.
  std::string_view padded(std::string_view line) {
    if (chunk_.vrt_columns == 0) return line;
    const size_t columns = count_columns(line);
    if (columns == chunk_.vrt_columns) return line;
    if (columns > chunk_.vrt_columns) {
      chunk_.fail(
          line.data() - chunk_.text.data(),
          std::to_string(columns) + " columns, but the lines at the start of the file have " +
              std::to_string(chunk_.vrt_columns) + ", so the new columns would not line up");
    }
    scratch_ = line;
    for (size_t column = columns; column < chunk_.vrt_columns; ++column) scratch_ += "\t_";
    return document_.store.keep(scratch_);
  }

  void read_token(std::string_view line) {
    const size_t place = line.data() - chunk_.text.data();
    if (!in_element_ && open_.words > 0) {
      const std::string_view last = document_.analyses.back().form;
      if (last == "." || last == "!" || last == "?" || last == "。") end_sentence();
    }
    std::string_view columns = line, form = trim(take_until(columns, '\t'));
    if (form.empty()) chunk_.fail(place, "the token's first column is empty");
    if (++open_.words > kMaxWords) chunk_.fail(place, too_many_words() + " with <s> tags");
    if (form.find('&') != form.npos) form = document_.store.keep(without_entities(form));
    const size_t word = document_.words();
    document_.analyses.push_back({form, {}, {}, {}, {}});
    document_.heads.push_back(kNoHead);
    document_.labels.emplace_back();
    document_.lines.set(word, padded(line));
    scratch_.clear();
    for (int number = 2; !columns.empty(); ++number) {
      const std::string_view cell = trim(take_until(columns, '\t'));
      if (cell.empty()) continue;
      append_number(number, scratch_ += scratch_.empty() ? "Column" : "|Column");
      scratch_ += '=';
      if (cell.find('&') == cell.npos) {
        append_misc_value(cell, scratch_);
      } else {
        append_misc_value(without_entities(cell), scratch_);
      }
    }
    document_.misc.set(word, document_.store.keep(scratch_));
    ended_multiword_.reset();
    if (!multiword_) add_to_text(form);
  }

  void start_sentence() {
    open_ = {};
    open_.first_word = document_.words(), open_.first_non_word = document_.non_words.size();
    open_.record = chunk_.record;
    text_.clear();
    spaced_ = false;
  }

  // Tags after the last word make a sentence with no words.
  void end_sentence() {
    end_multiword();
    open_.non_words = document_.non_words.size() - open_.first_non_word;
    if (open_.words > 0) {
      open_.has_own_comments = false;
      open_.opens_record = std::exchange(opens_record_, false);
      open_.text = document_.store.keep(text_);
    }
    if (open_.words + open_.non_words > 0) document_.sentences.push_back(open_);
    start_sentence();
  }

  const Chunk& chunk_;
  Document& document_;
  Sentence open_;
  std::string text_, scratch_;
  // Among the non-word lines: the multiword token that is open, and one that the last word ended.
  std::optional<size_t> multiword_, ended_multiword_;
  bool opens_record_, in_element_ = false, spaced_ = false;
};

}  // namespace

void read_vrt(const Chunk& chunk, Document& document) { VrtReader(chunk, document).read(); }

size_t count_vrt_columns(std::string_view text) {
  size_t most = 1;
  while (!text.empty()) {
    const std::string_view line = without_bom(take_until(text, '\n'));
    if (!trim(line).empty() && !is_vrt_tag(trim(line))) most = std::max(most, count_columns(line));
  }
  return most;
}

}  // namespace pydfs
