#include "formats/conllu_writer.h"

#include <cstring>

namespace pydfs {
namespace {

constexpr std::string_view kConfidenceKey = "Confidence=";
constexpr size_t kMostAdded = 48;  // to a row by a head, a confidence, tabs and underscores

// Writes where room has been made, which is much quicker than appending a row's many small pieces.
struct Pen {
  char* at;

  Pen& operator<<(char byte) { return *at++ = byte, *this; }
  Pen& operator<<(std::string_view text) {
    std::memcpy(at, text.data(), text.size());
    return at += text.size(), *this;
  }
  Pen& operator<<(int number) { return at = std::to_chars(at, at + 11, number).ptr, *this; }
};

size_t most_bytes(const Sentence& sentence, const Attachment* tree) {
  size_t bytes = 1;
  for (const Row& row : sentence.rows) bytes += row.text.size() + 1;
  for (const Attachment& attachment : Span(tree, tree ? sentence.words.size() : 0)) {
    bytes += kMostAdded + attachment.label.size();
    if (const Analysis* found = attachment.analysis) {
      bytes += found->lemma.size() + found->upos.size() + found->xpos.size() + found->feats.size();
    }
  }
  return bytes;
}

void write_misc_with_confidence(std::string_view misc, int thousandths, Pen& pen) {
  while (!misc.empty()) {
    const std::string_view item = take_until(misc, '|');
    if (!starts_with(item, kConfidenceKey)) pen << item << '|';
  }
  pen << kConfidenceKey << thousandths / 1000 << '.';
  for (int unit = 100; unit > 0; unit /= 10) pen << thousandths / unit % 10;
}

void write_word(std::string_view row, const Word& word, const Attachment& attachment, Pen& pen) {
  pen << row.substr(0, word.starts[attachment.analysis ? kLemma : kHead]);
  if (const Analysis* found = attachment.analysis) {
    for (std::string_view cell : {found->lemma, found->upos, found->xpos, found->feats}) {
      pen << (cell.empty() ? "_" : cell) << '\t';
    }
  }
  pen << attachment.head << '\t' << attachment.label;
  size_t rest = word.starts[kDeps] - 1;
  if (attachment.confidence >= 0) {
    pen << row.substr(rest, word.starts[kMisc] - rest);
    write_misc_with_confidence(word.value(kMisc), attachment.confidence, pen);
    rest = word.starts[kColumns] - 1;  // CoNLL-U Plus's own columns
  }
  pen << row.substr(rest);
}

}  // namespace

void write_conllu(const Sentence& sentence, const Attachment* tree, std::string& out) {
  const size_t start = out.size();
  out.resize(start + most_bytes(sentence, tree));
  Pen pen{&out[start]};
  const Word* word = sentence.words.begin();
  for (const Row& row : sentence.rows) {
    if (row.is_word && tree) {
      write_word(row.text, *word++, *tree++, pen);
    } else {
      pen << row.text;
    }
    pen << '\n';
  }
  pen << '\n';
  out.resize(pen.at - out.data());
}

}  // namespace pydfs
