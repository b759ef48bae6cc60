#include "formats/csv_writer.h"

#include <algorithm>

#include "formats/conllu_writer.h"
#include "formats/metadata.h"

namespace pydfs {
namespace {

bool consists_of(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == text.npos;
}

// A signed number, a name such as -LRB-, or a rule or arrow such as -- or ->.
bool is_plain_value(std::string_view text) {
  std::string_view rest = text.substr(1);
  if (consists_of(rest, "-+=<>()_.:/\\*~^")) return true;
  if (text[0] == '-' && text.back() == '-')
    return consists_of(rest.substr(0, rest.size() - 1),
                       "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
  if (rest.back() == '%') rest.remove_suffix(1);
  const size_t mark = rest.find_first_of("eE");
  if (mark != rest.npos) {
    std::string_view exponent = rest.substr(mark + 1);
    if (starts_with(exponent, "-") || starts_with(exponent, "+")) exponent.remove_prefix(1);
    if (mark == 0 || to_number(exponent) < 0) return false;
  }
  return consists_of(rest.substr(0, mark), "0123456789.,");
}

bool needs_guard(std::string_view text) {
  const size_t apostrophes = std::min(text.find_first_not_of('\''), text.size());
  text.remove_prefix(apostrophes);
  if (text.size() < 2 || std::string_view("=+-@\t\r").find(text[0]) == text.npos) return false;
  const bool is_signed = text[0] == '+' || text[0] == '-';
  return apostrophes > 0 || !is_signed || !is_plain_value(text);
}

// Some spreadsheets also split at semicolons and tabs.
bool needs_quotes(char byte) {
  return byte == ',' || byte == '"' || byte == ';' || uint8_t(byte) < ' ';
}

}  // namespace

void write_csv_cell(std::string_view text, StringWriter& writer) {
  const bool quoted = std::any_of(text.begin(), text.end(), needs_quotes);
  if (quoted) writer << '"';
  if (needs_guard(text)) writer << '\'';
  if (!quoted) return void(writer << text);
  for (const char byte : text) byte == '"' ? writer << "\"\"" : writer << byte;
  writer << '"';
}

void write_csv(const Document& document, char separator,
               const std::vector<std::string>& meta_fields, std::string& out) {
  StringWriter writer(out);
  std::string ids, ending, scratch;
  for (const Sentence& sentence : document.sentences) {
    ids.clear(), ending.clear();
    {
      StringWriter start(ids);
      write_csv_cell(sentence.doc_id(), start);
      write_csv_cell(sentence.id, start << separator);
      StringWriter end(ending);
      write_csv_cell(sentence.language, end << separator);
      for (const std::string& key : meta_fields)
        write_csv_cell(meta_value(sentence, key), end << separator);
    }
    for (size_t word = sentence.first_word; word < sentence.end_word(); ++word) {
      const Analysis& cells = document.analyses[word];
      writer << ids << separator << int(word - sentence.first_word + 1);
      for (const auto cell : {cells.form, cells.known_lemma(), cells.upos, cells.xpos, cells.feats})
        write_csv_cell(cell, writer << separator);
      writer << separator;
      if (document.heads[word] != kNoHead) writer << document.heads[word];
      write_csv_cell(document.labels[word], writer << separator);
      write_csv_cell(document.deps[word], writer << separator);
      write_csv_cell(whole_misc(document, word, scratch), writer << separator);
      const CharSpan span = document.spans[word];
      if (span.empty()) {
        writer << separator << separator;
      } else {
        writer << separator << span.start << separator << span.end;
      }
      writer << ending << '\n';
    }
  }
}

}  // namespace pydfs
