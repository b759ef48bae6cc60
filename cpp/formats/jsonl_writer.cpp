#include "formats/jsonl_writer.h"

#include "text/document.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr std::string_view kKeys[kColumns] = {"id",    "form", "lemma",  "upos", "xpos",
                                              "feats", "head", "deprel", "deps", "misc"};

// Line separators of every kind are escaped, so that any way of splitting lines finds the records.
void write_string(std::string_view text, std::string& out) {
  out += '"';
  for (size_t at = 0, next = 0; at < text.size(); at = next) {
    const uint32_t code = next_char(text, next).lower;
    if (text[at] == '"' || text[at] == '\\') out += '\\';
    if (static_cast<uint8_t>(text[at]) < ' ' || code == 0x85 || code == 0x2028 || code == 0x2029) {
      out += "\\u";
      for (int shift = 12; shift >= 0; shift -= 4) out += "0123456789abcdef"[code >> shift & 15];
    } else {
      out.append(text, at, next - at);
    }
  }
  out += '"';
}

// Leaves the object open.
void write_row(std::string_view row, bool is_word, std::string& out) {
  out += out.empty() ? "{" : ",{";
  for (int column = 0; column < kColumns; ++column) {
    const std::string_view cell = trim(take_until(row, '\t'));
    out.append(column ? ",\"" : "\"").append(kKeys[column]).append("\":");
    if ((cell.empty() || cell == "_") && column != kForm) {
      out += "null";
    } else if (is_word && (column == kId || column == kHead)) {
      out += std::to_string(to_number(cell));
    } else {
      write_string(cell, out);
    }
  }
  if (row.empty()) return;
  for (const char* before = ",\"extra\":["; !row.empty(); before = ",")
    write_string(take_until(row, '\t'), out += before);
  out += ']';
}

}  // namespace

void write_jsonl(std::string_view conllu, Span<const CharSpan> spans, std::string& out) {
  const CharSpan* span = spans.begin();
  std::string comments, words, multiwords, empty_nodes;
  std::string_view id, text;
  const auto write_field = [&](std::string_view name, std::string_view& value) {
    out += name;
    value.empty() ? void(out += "null") : write_string(value, out);
    value = {};
  };
  while (!conllu.empty()) {
    const std::string_view row = take_until(conllu, '\n');
    const std::string_view number = trim(row.substr(0, row.find('\t')));
    if (row.empty()) {
      write_field("{\"id\":", id);
      write_field(",\"text\":", text);
      out.append(",\"words\":[")
          .append(words)
          .append("],\"multiword_tokens\":[")
          .append(multiwords);
      out.append("],\"empty_nodes\":[").append(empty_nodes);
      out.append("],\"comments\":[").append(comments).append("]}\n");
      for (std::string* list : {&comments, &words, &multiwords, &empty_nodes}) list->clear();
    } else if (row[0] == '#') {
      if (const std::string_view value = comment_value(row, "sent_id"); !value.empty()) id = value;
      if (const std::string_view value = comment_value(row, "text"); !value.empty()) text = value;
      if (!comments.empty()) comments += ',';
      write_string(row, comments);
    } else if (to_number(number) < 0) {
      std::string& list = number.find('-') != number.npos ? multiwords : empty_nodes;
      write_row(row, false, list);
      list += '}';
    } else {
      write_row(row, true, words);
      if (span != spans.end()) {
        words.append(",\"start_char\":").append(std::to_string(span->start));
        words.append(",\"end_char\":").append(std::to_string(span++->end));
      }
      words += '}';
    }
  }
}

}  // namespace pydfs
