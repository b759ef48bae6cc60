#include "formats/vrt_reader.h"

#include <utility>

#include "formats/plain_text.h"
#include "formats/row_repair.h"
#include "text/rows.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

bool is_tag(std::string_view line) {
  if (line.size() < 3 || line[0] != '<' || line.back() != '>') return false;
  const char first = line[1 + (line[1] == '/')];
  const bool is_name = (first | 32) >= 'a' && (first | 32) <= 'z';
  return (is_name || first == '_' || first == '?' || first == '!') && line.find(">\t") == line.npos;
}

std::string_view attribute(std::string_view tag, std::string_view opening) {
  const size_t at = tag.find(opening);
  if (at == tag.npos) return {};
  tag.remove_prefix(at + opening.size());
  return take_until(tag, opening.back());
}

class Reader {
 public:
  Reader(const Chunk& chunk, Document& document)
      : chunk_(chunk), document_(document), opens_record_(chunk.opens_record) {
    start_sentence();
  }

  void read() {
    if (const size_t at = find_invalid_utf8(chunk_.text); at != chunk_.text.npos)
      chunk_.fail(at, kNotUtf8);
    for (std::string_view rest = chunk_.text; !rest.empty();) {
      std::string_view line = without_marks(take_until(rest, '\n'));
      while (!line.empty() && line.back() == '\r') line.remove_suffix(1);
      if (trim(line).empty()) {
        if (!in_element_ && open_.words > 0) end_sentence();
      } else {
        is_tag(trim(line)) ? read_tag(trim(line)) : read_token(line);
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
    document_.asides.push_back({Aside::kMarkup, int(open_.words), 0, tag});
    open_.opens_paragraph |= is_paragraph && !closes && open_.words == 0;
    if (name == "g" && open_.words > 0) glue();
    if (!is_sentence) return;
    in_element_ = !closes && !ends_with(tag, "/>");
    if (closes && open_.words > 0) end_sentence();
    if (const std::string_view id = attribute(tag, " id=\""); !id.empty()) set_id(id);
  }

  // IDs in the file are often unique only within their text.
  void set_id(std::string_view id) {
    const std::string_view prefix = chunk_.record ? chunk_.record->id_prefix : std::string_view();
    scratch_ = starts_with(id, prefix) ? "" : prefix;
    for (const char byte : without_entities(id))
      scratch_ += uint8_t(byte) <= ' ' || byte == '/' ? '_' : byte;
    open_.id = document_.store.keep(scratch_);
  }

  void glue() {
    if (!std::exchange(spaced_, false)) return;
    const size_t word = document_.words() - 1;
    scratch_ = document_.misc[word];
    scratch_.append(scratch_.empty() ? "" : "|").append(kNoSpaceAfter);
    document_.misc.set(word, document_.store.keep(scratch_));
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
    document_.lines.set(word, line);
    scratch_.clear();
    for (int number = 2; !columns.empty(); ++number) {
      const std::string_view cell = trim(take_until(columns, '\t'));
      if (cell.empty()) continue;
      append_number(number, scratch_ += scratch_.empty() ? "Column" : "|Column");
      append_misc_value(cell, scratch_ += '=');
    }
    document_.misc.set(word, document_.store.keep(scratch_));
    if (std::exchange(spaced_, true)) text_ += ' ';
    text_ += form;
  }

  void start_sentence() {
    open_ = {};
    open_.first_word = document_.words(), open_.first_aside = document_.asides.size();
    open_.record = chunk_.record;
    text_.clear();
    spaced_ = false;
  }

  // Tags after the last word make a sentence with no words.
  void end_sentence() {
    open_.asides = document_.asides.size() - open_.first_aside;
    if (open_.words > 0) {
      open_.has_own_comments = false;
      open_.opens_record = std::exchange(opens_record_, false);
      open_.text = document_.store.keep(text_);
    }
    if (open_.words + open_.asides > 0) document_.sentences.push_back(open_);
    start_sentence();
  }

  const Chunk& chunk_;
  Document& document_;
  Sentence open_;
  std::string text_, scratch_;
  bool opens_record_, in_element_ = false, spaced_ = false;
};

}  // namespace

void read_vrt(const Chunk& chunk, Document& document) { Reader(chunk, document).read(); }

}  // namespace pydfs
