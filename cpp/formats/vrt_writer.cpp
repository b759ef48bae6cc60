#include "formats/vrt_writer.h"

#include "formats/plain_text.h"
#include "formats/vrt_tags.h"
#include "text/rows.h"

namespace pydfs {
namespace {

void write_attribute(std::string_view name, std::string_view value, StringWriter& writer) {
  writer << (name.empty() || is_ascii_digit(name[0]) ? " _" : " ");
  for (const char c : name) {
    const bool allowed = uint8_t(c) > 127 || is_ascii_digit(c) || is_ascii_letter(c);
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
  if (!sentence.language.empty() && sentence.language != "en")
    write_attribute("lang", sentence.language, writer);
  writer << ">\n";
}

void write_vrt_word(const Document& document, size_t word, int id, StringWriter& writer) {
  const auto write_cell = [&](std::string_view cell) {
    write_xml_text(cell.empty() ? "_" : cell, writer << '\t');
  };
  const Analysis& cells = document.analyses[word];
  document.lines[word].empty() ? write_xml_text(cells.form, writer)
                               : void(writer << document.lines[word]);
  for (const auto cell : {cells.lemma, cells.upos, cells.xpos, cells.feats}) write_cell(cell);
  writer << '\t' << id << '\t';
  document.heads[word] == kNoHead ? writer << '_' : writer << document.heads[word];
  write_cell(document.labels[word]);
}

void write_line(const Document& document, const Sentence& sentence, int index, bool with_entities,
                StringWriter& writer) {
  const size_t word = sentence.first_word + index;
  write_vrt_word(document, word, index + 1, writer);
  if (with_entities)
    writer << '\t' << (document.entities[word].empty() ? "O" : document.entities[word]);
  writer << '\n';
}

void write_glue(std::string_view misc, StringWriter& writer) {
  if (item_value(misc, "SpaceAfter") == "No") writer << "<g/>\n";
}

bool spell_token(Span<const Analysis> words, std::string_view token) {
  for (const Analysis& word : words) {
    if (!starts_with(token, word.form)) return false;
    token.remove_prefix(word.form.size());
  }
  return token.empty();
}

void write_multiword(const Document& document, const Sentence& sentence, const NonWordLine& token,
                     bool with_entities, StringWriter& writer) {
  const std::string_view form = cell_of(token.row, kForm);
  const bool is_spelled =
      spell_token(document.analyses_of(sentence).slice(token.words_before, token.words), form);
  if (!is_spelled) {
    write_attribute("form", form, writer << '<' << kMultiwordElement);
    writer << ">\n";
  }
  for (int part = 0; part < token.words; ++part) {
    if (is_spelled && part > 0) writer << "<g/>\n";
    write_line(document, sentence, token.words_before + part, with_entities, writer);
  }
  if (!is_spelled) writer << "</" << kMultiwordElement << ">\n";
  write_glue(cell_of(token.row, kMisc), writer);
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
        write_line(document, sentence, done, with_entities, writer);
        if (!own_tags) write_glue(document.misc[sentence.first_word + done], writer);
      }
    };
    for (const NonWordLine& non_word : document.non_words_of(sentence)) {
      write_words_until(non_word.words_before);
      if (non_word.kind == NonWordLine::kMarkup) writer << non_word.row << '\n';
      const bool is_whole =
          done == non_word.words_before && done + non_word.words <= int(sentence.words);
      if (non_word.kind == NonWordLine::kMultiword && !own_tags && is_whole) {
        write_multiword(document, sentence, non_word, with_entities, writer);
        done += non_word.words;
      }
    }
    write_words_until(sentence.words);
    if (!own_tags) writer << "</s>\n";
  }
}

}  // namespace pydfs
