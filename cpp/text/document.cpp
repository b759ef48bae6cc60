#include "text/document.h"

#include <algorithm>

namespace pydfs {
namespace {

template <class T>
void append_range(const std::vector<T>& from, size_t first, size_t end, std::vector<T>& to) {
  to.insert(to.end(), from.begin() + first, from.begin() + end);
}

template <class T>
Span<T> from(size_t first, Span<T> all) {
  return first < all.size() ? all.slice(first, all.size() - first) : Span<T>();
}

template <class Visit>
void for_each_string(Document& document, size_t first_sentence, Visit visit) {
  const Sentence& start = document.sentences[first_sentence];
  for (Sentence& sentence : from<Sentence>(first_sentence, document.sentences)) {
    visit(sentence.id), visit(sentence.text), visit(sentence.language);
  }
  for (NonWordLine& non_word : from<NonWordLine>(start.first_non_word, document.non_words))
    visit(non_word.row);
  for (Analysis& word : from<Analysis>(start.first_word, document.analyses)) {
    visit(word.form), visit(word.lemma), visit(word.upos), visit(word.xpos), visit(word.feats);
  }
  for (auto& label : from<std::string_view>(start.first_word, document.labels)) visit(label);
  for (auto* column :
       {&document.entities, &document.deps, &document.misc, &document.extra, &document.lines}) {
    for (auto& value : from(start.first_word, column->fill(column->size()))) visit(value);
  }
}

}  // namespace

bool Document::has_heads(const Sentence& sentence) const {
  const Span<const int> given = heads_of(sentence);
  return std::any_of(given.begin(), given.end(), [](int head) { return head != kNoHead; });
}

bool Document::has_whole_tree(const Sentence& sentence) const {
  const Span<const int> given = heads_of(sentence);
  return std::find(given.begin(), given.end(), kNoHead) == given.end();
}

size_t Document::line_of(const Sentence& sentence, int id) const {
  size_t line = sentence.line + id - 1;
  for (const NonWordLine& non_word : non_words_of(sentence)) line += non_word.words_before < id;
  return line;
}

void Document::clear() {
  sentences.clear(), non_words.clear(), analyses.clear(), heads.clear(), labels.clear();
  confidences.clear(), entities.clear(), deps.clear(), misc.clear(), extra.clear(), spans.clear();
  label_confidences.clear(), tag_confidences.clear(), lines.clear(), store.clear();
}

void Document::append(const Document& other, size_t first_sentence, size_t count) {
  if (count == 0) return;
  const Sentence &front = other.sentences[first_sentence],
                 &back = other.sentences[first_sentence + count - 1];
  const size_t start = words(), first = front.first_word, end = back.end_word();
  append_range(other.sentences, first_sentence, first_sentence + count, sentences);
  for (Sentence& sentence : Span(&sentences[sentences.size() - count], count)) {
    sentence.first_word += start - first;
    sentence.first_non_word += non_words.size() - front.first_non_word;
  }
  append_range(other.non_words, front.first_non_word, back.first_non_word + back.non_words,
               non_words);
  append_range(other.analyses, first, end, analyses);
  append_range(other.heads, first, end, heads);
  append_range(other.labels, first, end, labels);
  const auto copy = [&](const auto& from, auto& to) {
    if (from.size() <= first) return;
    const auto values = to.fill(words());
    for (size_t word = first; word < end; ++word) values[start + word - first] = from[word];
  };
  copy(other.confidences, confidences), copy(other.entities, entities), copy(other.deps, deps);
  copy(other.misc, misc), copy(other.extra, extra), copy(other.lines, lines);
  copy(other.spans, spans), copy(other.label_confidences, label_confidences);
  copy(other.tag_confidences, tag_confidences);
}

void Document::append_copy(const Document& other, size_t first_sentence, size_t count) {
  if (count == 0) return;
  const size_t first = sentences.size();
  append(other, first_sentence, count);
  size_t bytes = 0;
  for_each_string(*this, first, [&](std::string_view text) { bytes += text.size(); });
  store.reserve(bytes);
  for_each_string(*this, first, [&](std::string_view& text) { text = store.keep(text); });
}

std::vector<Document> each_sentence(const Document& document) {
  std::vector<Document> each(document.sentences.size());
  for (size_t at = 0; at < each.size(); ++at) each[at].append_copy(document, at, 1);
  return each;
}

}  // namespace pydfs
