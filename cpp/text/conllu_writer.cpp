#include "text/conllu_writer.h"

namespace pydfs {
namespace {

constexpr std::string_view kConfidenceKey = "Confidence=";

void write_misc_with_confidence(std::string_view misc, int thousandths, std::string& out) {
  while (!misc.empty()) {
    const std::string_view item = take_until(misc, '|');
    if (!starts_with(item, kConfidenceKey)) out.append(item).push_back('|');
  }
  out.append(kConfidenceKey).append(thousandths < 1000 ? "0." : "1.");
  for (int unit = 100; unit > 0; unit /= 10)
    out += static_cast<char>('0' + thousandths / unit % 10);
}

void write_word(const Word& word, const Attachment& attachment, std::string& out) {
  out.append(word.row, word.starts[attachment.analysis ? kLemma : kHead]);
  if (const Analysis* found = attachment.analysis) {
    for (std::string_view cell : {found->lemma, found->upos, found->xpos, found->feats}) {
      out.append(cell.empty() ? "_" : cell).push_back('\t');
    }
  }
  append_number(attachment.head, out);
  out += '\t';
  out += attachment.label;
  const bool confident = attachment.confidence >= 0;
  const uint32_t start = word.starts[kDeps] - 1;
  out.append(word.row + start,
             (confident ? word.starts[kMisc] : word.starts[kColumns] - 1) - start);
  if (confident) write_misc_with_confidence(word.value(kMisc), attachment.confidence, out);
}

}  // namespace

void write_conllu(const Sentence& sentence, const Attachment* tree, std::string& out) {
  const Word* word = sentence.words.begin();
  for (const Row& row : sentence.rows) {
    if (row.is_word && tree) {
      write_word(*word, *tree++, out);
      out += row.text.substr(word++->starts[kColumns] - 1);  // CoNLL-U Plus's own columns
    } else {
      out += row.text;
    }
    out += '\n';
  }
  out += '\n';
}

}  // namespace pydfs
