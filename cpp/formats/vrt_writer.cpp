#include "formats/vrt_writer.h"

#include "formats/plain_text.h"
#include "text/rows.h"

namespace pydfs {
namespace {

void write_attribute(std::string_view name, std::string_view value, StringWriter& writer) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  writer << (name.empty() || is_digit(name[0]) ? " _" : " ");
  for (const char c : name) {
    const bool allowed = uint8_t(c) > 127 || is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'z');
    writer << (allowed ? c : '_');
  }
  write_xml_text(value, writer << "=\"", true);
  writer << '"';
}

void write_openings(const Sentence& sentence, StringWriter& writer) {
  if (sentence.opens_record && !sentence.doc_id().empty()) {
    write_attribute("id", sentence.doc_id(), writer << kEndOfText << "<text");
    for (const auto& [key, value] : sentence.record->meta)
      write_attribute(key == "id" ? "meta_id" : std::string_view(key), value, writer);
    writer << ">\n";
  }
  writer << "<s";
  if (!sentence.id.empty()) write_attribute("id", sentence.id, writer);
  writer << ">\n";
}

void write_word(const Document& document, size_t word, int id, StringWriter& writer) {
  const auto write_cell = [&](std::string_view cell) {
    write_xml_text(cell.empty() ? "_" : cell, writer << '\t');
  };
  const Analysis& cells = document.analyses[word];
  document.lines[word].empty() ? write_xml_text(cells.form, writer)
                               : void(writer << document.lines[word]);
  for (const auto cell : {cells.lemma, cells.upos, cells.xpos, cells.feats}) write_cell(cell);
  writer << '\t' << id << '\t' << document.heads[word];
  write_cell(document.labels[word]);
}

}  // namespace

void write_vrt(const Document& document, bool with_entities, std::string& out) {
  StringWriter writer(out);
  for (const Sentence& sentence : document.sentences) {
    const bool own_tags = sentence.words == 0 || !document.lines[sentence.first_word].empty();
    if (!own_tags) write_openings(sentence, writer);
    int done = 0;
    const auto write_words_until = [&](int end) {
      for (; done < end; ++done) {
        const size_t word = sentence.first_word + done;
        write_word(document, word, done + 1, writer);
        if (with_entities)
          writer << '\t' << (document.entities[word].empty() ? "O" : document.entities[word]);
        writer << '\n';
        if (!own_tags && item_value(document.misc[word], "SpaceAfter") == "No") writer << "<g/>\n";
      }
    };
    for (const Aside& aside : document.asides_of(sentence)) {
      if (aside.kind != Aside::kMarkup) continue;
      write_words_until(aside.words_before);
      writer << aside.row << '\n';
    }
    write_words_until(sentence.words);
    if (!own_tags) writer << "</s>\n";
  }
}

}  // namespace pydfs
