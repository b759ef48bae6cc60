#include "formats/conllu_writer.h"

#include "formats/record_comments.h"
#include "text/rows.h"

namespace pydfs {
namespace {

char* put_cell(std::string_view value, char* at) {
  // An index, since a branch on which cells are empty would often be mispredicted.
  const char* const sources[] = {value.data(), "_"};
  *at = '\t';
  return StringWriter::copy({sources[value.empty()], value.size() + value.empty()}, at + 1);
}

void write_word(const Document& document, size_t word, int id, std::string& scratch,
                StringWriter& writer) {
  const Analysis cells = document.analyses[word];
  const std::string_view label = document.labels[word], deps = document.deps[word],
                         misc = whole_misc(document, word, scratch), extra = document.extra[word];
  const int head = document.heads[word];
  char* at = writer.room(cells.form.size() + cells.lemma.size() + cells.upos.size() +
                         cells.xpos.size() + cells.feats.size() + label.size() + deps.size() +
                         misc.size() + extra.size() + 3 * StringWriter::kSlack);
  at = put_cell(cells.lemma, put_cell(cells.form, StringWriter::digits(id, at)));
  at = put_cell(cells.feats, put_cell(cells.xpos, put_cell(cells.upos, at)));
  *at++ = '\t';
  at = head == kNoHead ? StringWriter::copy("_", at) : StringWriter::digits(head, at);
  at = put_cell(misc, put_cell(deps, put_cell(label, at)));
  if (!extra.empty()) at = put_cell(extra, at);
  *at = '\n';
  writer.move_to(at + 1);
}

Span<const NonWordLine> opening_comments(const Document& document, const Sentence& sentence) {
  const Span<const NonWordLine> lines = document.non_words_of(sentence);
  size_t count = 0;
  while (count < lines.size() && lines[count].kind == NonWordLine::kComment &&
         lines[count].words_before == 0) {
    ++count;
  }
  return lines.slice(0, count);
}

}  // namespace

Span<const NonWordLine> lines_after_comments(const Document& document, const Sentence& sentence) {
  const size_t comments = opening_comments(document, sentence).size();
  return document.non_words_of(sentence).slice(comments, sentence.non_words - comments);
}

std::string_view whole_misc(const Document& document, size_t word, std::string& scratch) {
  const std::string_view misc = document.misc[word], entity = document.entities[word];
  const int confidence = document.confidences[word];
  if (entity.empty() && confidence == kNoConfidence) return misc;
  scratch = misc;
  if (!entity.empty()) scratch.append(scratch.empty() ? "NE=" : "|NE=").append(entity);
  const auto add = [&](std::string_view key, int thousandths) {
    if (thousandths == kNoConfidence) return;
    scratch.append(scratch.empty() ? "" : "|").append(key).append(thousandths < 1000 ? "0." : "1.");
    for (int unit = 100; unit > 0; unit /= 10) scratch += char('0' + thousandths / unit % 10);
  };
  add(kTagConfidence, document.tag_confidences[word]);
  add(kLabelConfidence, document.label_confidences[word]);
  add(kHeadConfidence, confidence);
  return scratch;
}

void write_comments(const Document& document, const Sentence& sentence, StringWriter& writer) {
  if (!sentence.has_own_comments) {
    if (sentence.opens_record) write_record_comments(*sentence.record, writer);
    if (sentence.opens_paragraph) writer << "# newpar\n";
    writer << "# sent_id = " << sentence.id << "\n# text = " << sentence.text << '\n';
  }
  bool names_language = false;
  for (const NonWordLine& comment : opening_comments(document, sentence)) {
    const std::string_view language = comment_value(comment.row, "lang");
    // A model has parsed the sentence since it was marked as having none.
    if (language == kUndetermined && sentence.language != kUndetermined) continue;
    names_language |= !language.empty();
    writer << comment.row << '\n';
  }
  if (!names_language && !sentence.language.empty() && sentence.language != "en")
    writer << "# lang = " << sentence.language << '\n';
}

void write_conllu(const Document& document, Span<const Sentence> sentences, std::string& out) {
  StringWriter writer(out);
  std::string scratch;
  for (const Sentence& sentence : sentences) {
    if (document.is_only_markup(sentence)) continue;
    write_comments(document, sentence, writer);
    int done = 0;
    const auto write_words_until = [&](int end) {
      for (; done < end; ++done) {
        write_word(document, sentence.first_word + done, done + 1, scratch, writer);
      }
    };
    for (const NonWordLine& non_word : lines_after_comments(document, sentence)) {
      if (non_word.kind == NonWordLine::kMarkup) continue;
      write_words_until(non_word.words_before);
      writer << non_word.row << '\n';
    }
    write_words_until(sentence.words);
    writer << '\n';
  }
}

void write_conllu(const Document& document, std::string& out) {
  write_conllu(document, document.sentences, out);
}

}  // namespace pydfs
