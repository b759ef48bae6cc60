#include "formats/csv_writer.h"

#include <algorithm>

#include "formats/conllu_writer.h"

namespace pydfs {
namespace {

bool looks_like_formula(std::string_view text) {
  while (!text.empty() && text[0] == '\'') text.remove_prefix(1);
  return text.size() > 1 && std::string_view("=+-@\t\r").find(text[0]) != text.npos;
}

// Some spreadsheets also split at semicolons and tabs.
bool needs_quotes(char byte) {
  return byte == ',' || byte == '"' || byte == ';' || uint8_t(byte) < ' ';
}

}  // namespace

void write_csv_cell(std::string_view text, StringWriter& writer) {
  const bool quoted = std::any_of(text.begin(), text.end(), needs_quotes);
  if (quoted) writer << '"';
  if (looks_like_formula(text)) writer << '\'';
  if (!quoted) return void(writer << text);
  for (const char byte : text) byte == '"' ? writer << "\"\"" : writer << byte;
  writer << '"';
}

void write_csv(const Document& document, std::string& out) {
  StringWriter writer(out);
  std::string ids, scratch;
  for (const Sentence& sentence : document.sentences) {
    ids.clear();
    {
      StringWriter start(ids);
      write_csv_cell(sentence.doc_id(), start);
      write_csv_cell(sentence.id, start << ',');
    }
    for (size_t word = sentence.first_word; word < sentence.end_word(); ++word) {
      const Analysis& cells = document.analyses[word];
      writer << ids << ',' << int(word - sentence.first_word + 1);
      for (const auto cell : {cells.form, cells.known_lemma(), cells.upos, cells.xpos, cells.feats})
        write_csv_cell(cell, writer << ',');
      document.heads[word] == kNoHead ? writer << ',' : writer << ',' << document.heads[word];
      write_csv_cell(document.labels[word], writer << ',');
      write_csv_cell(document.deps[word], writer << ',');
      write_csv_cell(whole_misc(document, word, scratch), writer << ',');
      const CharSpan span = document.spans[word];
      span.empty() ? writer << ",,\n" : writer << ',' << span.start << ',' << span.end << '\n';
    }
  }
}

}  // namespace pydfs
