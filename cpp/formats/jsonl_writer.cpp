#include "formats/jsonl_writer.h"

#include <algorithm>

#include "formats/conllu_writer.h"
#include "text/rows.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr size_t kMaxRepeatedBytes = 1000;
constexpr std::string_view kJsonKeys[kColumns] = {
    "{\"id\":",    ",\"form\":", ",\"lemma\":",  ",\"upos\":", ",\"xpos\":",
    ",\"feats\":", ",\"head\":", ",\"deprel\":", ",\"deps\":", ",\"misc\":"};

bool may_need_escape(char byte) {
  return uint8_t(byte) < ' ' || byte == '"' || byte == '\\' || byte == '\xC2' || byte == '\xE2';
}

void write_field(std::string_view key, std::string_view value, StringWriter& writer) {
  writer << key;
  value.empty() ? void(writer << "null") : write_json_string(value, writer);
}

// Puts commas between the items of a list or an object.
class Commas {
 public:
  StringWriter& next(StringWriter& writer) {
    return std::exchange(started_, true) ? writer << ',' : writer;
  }

 private:
  bool started_ = false;
};

void write_extra(std::string_view cells, StringWriter& writer) {
  if (cells.empty()) return;
  writer << ",\"extra\":[";
  for (Commas commas; !cells.empty();)
    write_json_string(take_until(cells, '\t'), commas.next(writer));
  writer << ']';
}

void write_rows(Span<const NonWordLine> non_words, NonWordLine::Kind kind, StringWriter& writer) {
  Commas commas;
  for (const NonWordLine& non_word : non_words) {
    if (non_word.kind != kind) continue;
    commas.next(writer);
    std::string_view row = non_word.row;
    for (int column = 0; column < kColumns; ++column) {
      const std::string_view cell = trim(take_until(row, '\t'));
      write_field(kJsonKeys[column], cell == "_" && column != kForm ? "" : cell, writer);
    }
    write_extra(row, writer);
    writer << '}';
  }
}

void write_json_comments(const Document& document, const Sentence& sentence, std::string& scratch,
                         StringWriter& writer) {
  scratch.clear();
  {
    StringWriter lines(scratch);
    write_comments(document, sentence, lines);
  }
  Commas commas;
  for (std::string_view rest = scratch; !rest.empty();) {
    write_json_string(take_until(rest, '\n'), commas.next(writer));
  }
  for (const NonWordLine& non_word : lines_after_comments(document, sentence)) {
    if (non_word.kind == NonWordLine::kComment)
      write_json_string(non_word.row, commas.next(writer));
  }
}

// A large field in every sentence would make the output grow with the square of the record.
void write_meta(const Sentence& sentence, StringWriter& writer) {
  const Record* record = sentence.record.get();
  const size_t fields = record ? record->meta.size() : 0;
  const auto is_omitted = [&](size_t field) {
    return !sentence.opens_record && record->meta[field].second.size() > kMaxRepeatedBytes;
  };
  bool any_omitted = false;
  Commas commas;
  writer << ",\"meta\":{";
  for (size_t field = 0; field < fields; ++field) {
    any_omitted |= is_omitted(field);
    if (is_omitted(field)) continue;
    write_json_string(record->meta[field].first, commas.next(writer));
    if (field < record->meta_json.size() && !record->meta_json[field].empty()) {
      writer << ':' << record->meta_json[field];
    } else {
      write_json_string(record->meta[field].second, writer << ':');
    }
  }
  writer << '}';
  if (!any_omitted) return;
  writer << ",\"meta_omitted\":[";
  commas = {};
  for (size_t field = 0; field < fields; ++field) {
    if (is_omitted(field)) write_json_string(record->meta[field].first, commas.next(writer));
  }
  writer << ']';
}

}  // namespace

// Line separators of every kind are escaped, so that any way of splitting lines finds the records.
void write_json_string(std::string_view text, StringWriter& writer) {
  writer << '"';
  while (true) {
    const size_t plain = std::find_if(text.begin(), text.end(), may_need_escape) - text.begin();
    writer << text.substr(0, plain);
    if (plain == text.size()) break;
    size_t next = plain;
    const uint32_t code = next_char(text, next).lower;
    if (text[plain] == '"' || text[plain] == '\\') writer << '\\';
    if (uint8_t(text[plain]) < ' ' || code == 0x85 || code == 0x2028 || code == 0x2029) {
      writer << "\\u";
      for (int shift = 12; shift >= 0; shift -= 4) writer << "0123456789abcdef"[code >> shift & 15];
    } else {
      writer << text.substr(plain, next - plain);
    }
    text.remove_prefix(next);
  }
  writer << '"';
}

void write_json_word(const Document& document, size_t word, int id, std::string& scratch,
                     StringWriter& writer) {
  const Analysis& cells = document.analyses[word];
  write_json_string(cells.form, writer << kJsonKeys[kId] << id << kJsonKeys[kForm]);
  write_field(kJsonKeys[kLemma], cells.known_lemma(), writer);
  write_field(kJsonKeys[kUpos], cells.upos, writer);
  write_field(kJsonKeys[kXpos], cells.xpos, writer);
  write_field(kJsonKeys[kFeats], cells.feats, writer);
  writer << kJsonKeys[kHead];
  document.heads[word] == kNoHead ? writer << "null" : writer << document.heads[word];
  write_field(kJsonKeys[kDeprel], document.labels[word], writer);
  write_field(kJsonKeys[kDeps], document.deps[word], writer);
  write_field(kJsonKeys[kMisc], whole_misc(document, word, scratch), writer);
  write_extra(document.extra[word], writer);
  if (const CharSpan span = document.spans[word]; !span.empty()) {
    writer << ",\"start_char\":" << span.start << ",\"end_char\":" << span.end;
  }
  writer << '}';
}

void write_jsonl(const Document& document, Span<const Sentence> sentences, std::string& out) {
  StringWriter writer(out);
  std::string scratch;
  for (const Sentence& sentence : sentences) {
    if (document.is_only_markup(sentence)) continue;
    write_field("{\"id\":", sentence.id, writer);
    write_field(",\"text\":", sentence.text, writer);
    writer << ",\"words\":[";
    Commas commas;
    for (uint32_t at = 0; at < sentence.words; ++at) {
      write_json_word(document, sentence.first_word + at, at + 1, scratch, commas.next(writer));
    }
    write_rows(document.non_words_of(sentence), NonWordLine::kMultiword,
               writer << "],\"multiword_tokens\":[");
    write_rows(document.non_words_of(sentence), NonWordLine::kEmptyNode,
               writer << "],\"empty_nodes\":[");
    write_json_comments(document, sentence, scratch, writer << "],\"comments\":[");
    write_field("],\"doc_id\":", sentence.doc_id(), writer);
    write_field(",\"lang\":", sentence.language, writer);
    write_meta(sentence, writer);
    writer << "}\n";
  }
}

}  // namespace pydfs
