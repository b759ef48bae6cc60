#include "formats/jsonl_writer.h"

#include <algorithm>

#include "formats/conllu_writer.h"
#include "text/rows.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr std::string_view kKeys[kColumns] = {
    "{\"id\":",    ",\"form\":", ",\"lemma\":",  ",\"upos\":", ",\"xpos\":",
    ",\"feats\":", ",\"head\":", ",\"deprel\":", ",\"deps\":", ",\"misc\":"};

bool may_need_escape(char byte) {
  return uint8_t(byte) < ' ' || byte == '"' || byte == '\\' || byte == '\xC2' || byte == '\xE2';
}

void write_field(std::string_view key, std::string_view value, Pen& pen) {
  pen << key;
  value.empty() ? void(pen << "null") : write_json_string(value, pen);
}

// Puts commas between the items of a list or an object.
class Commas {
 public:
  Pen& next(Pen& pen) { return std::exchange(started_, true) ? pen << ',' : pen; }

 private:
  bool started_ = false;
};

void write_extra(std::string_view cells, Pen& pen) {
  if (cells.empty()) return;
  pen << ",\"extra\":[";
  for (Commas commas; !cells.empty();) write_json_string(take_until(cells, '\t'), commas.next(pen));
  pen << ']';
}

void write_rows(Span<const Aside> asides, Aside::Kind kind, Pen& pen) {
  Commas commas;
  for (const Aside& aside : asides) {
    if (aside.kind != kind) continue;
    commas.next(pen);
    std::string_view row = aside.row;
    for (int column = 0; column < kColumns; ++column) {
      const std::string_view cell = trim(take_until(row, '\t'));
      write_field(kKeys[column], cell == "_" && column != kForm ? "" : cell, pen);
    }
    write_extra(row, pen);
    pen << '}';
  }
}

void write_comments(const Document& document, const Sentence& sentence, std::string& scratch,
                    Pen& pen) {
  scratch.clear();
  if (Pen made(scratch); !sentence.has_own_comments) write_made_comments(sentence, made);
  Commas commas;
  for (std::string_view rest = scratch; !rest.empty();) {
    write_json_string(take_until(rest, '\n'), commas.next(pen));
  }
  for (const Aside& aside : document.asides_of(sentence)) {
    if (aside.kind == Aside::kComment) write_json_string(aside.row, commas.next(pen));
  }
}

void write_meta(const Record* record, Pen& pen) {
  if (record && !record->meta_json.empty()) return void(pen << record->meta_json);
  pen << '{';
  Commas commas;
  for (size_t at = 0; record && at < record->meta.size(); ++at) {
    write_json_string(record->meta[at].first, commas.next(pen));
    write_json_string(record->meta[at].second, pen << ':');
  }
  pen << '}';
}

}  // namespace

// Line separators of every kind are escaped, so that any way of splitting lines finds the records.
void write_json_string(std::string_view text, Pen& pen) {
  pen << '"';
  while (true) {
    const size_t plain = std::find_if(text.begin(), text.end(), may_need_escape) - text.begin();
    pen << text.substr(0, plain);
    if (plain == text.size()) break;
    size_t next = plain;
    const uint32_t code = next_char(text, next).lower;
    if (text[plain] == '"' || text[plain] == '\\') pen << '\\';
    if (uint8_t(text[plain]) < ' ' || code == 0x85 || code == 0x2028 || code == 0x2029) {
      pen << "\\u";
      for (int shift = 12; shift >= 0; shift -= 4) pen << "0123456789abcdef"[code >> shift & 15];
    } else {
      pen << text.substr(plain, next - plain);
    }
    text.remove_prefix(next);
  }
  pen << '"';
}

void write_json_word(const Document& document, size_t word, int id, std::string& scratch,
                     Pen& pen) {
  const Analysis& cells = document.analyses[word];
  write_json_string(cells.form, pen << kKeys[kId] << id << kKeys[kForm]);
  write_field(kKeys[kLemma], cells.known_lemma(), pen);
  write_field(kKeys[kUpos], cells.upos, pen);
  write_field(kKeys[kXpos], cells.xpos, pen);
  write_field(kKeys[kFeats], cells.feats, pen);
  pen << kKeys[kHead];
  document.heads[word] == kNoHead ? pen << "null" : pen << document.heads[word];
  write_field(kKeys[kDeprel], document.labels[word], pen);
  write_field(kKeys[kDeps], document.deps[word], pen);
  write_field(kKeys[kMisc], whole_misc(document, word, scratch), pen);
  write_extra(document.extra[word], pen);
  if (const CharSpan span = document.spans[word]; !span.empty()) {
    pen << ",\"start_char\":" << span.start << ",\"end_char\":" << span.end;
  }
  pen << '}';
}

void write_jsonl(const Document& document, Span<const Sentence> sentences, std::string& out) {
  Pen pen(out);
  std::string scratch;
  for (const Sentence& sentence : sentences) {
    if (document.is_only_markup(sentence)) continue;
    write_field("{\"id\":", sentence.id, pen);
    write_field(",\"text\":", sentence.text, pen);
    pen << ",\"words\":[";
    Commas commas;
    for (uint32_t at = 0; at < sentence.words; ++at) {
      write_json_word(document, sentence.first_word + at, at + 1, scratch, commas.next(pen));
    }
    write_rows(document.asides_of(sentence), Aside::kMultiword, pen << "],\"multiword_tokens\":[");
    write_rows(document.asides_of(sentence), Aside::kEmptyNode, pen << "],\"empty_nodes\":[");
    write_comments(document, sentence, scratch, pen << "],\"comments\":[");
    write_field("],\"doc_id\":", sentence.doc_id(), pen);
    write_meta(sentence.record.get(), pen << ",\"meta\":");
    pen << "}\n";
  }
}

}  // namespace pydfs
