#include "formats/word_table.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "base/hash.h"
#include "formats/conllu_writer.h"
#include "formats/metadata.h"

namespace pydfs {
namespace {

template <class Container>
void write_buffer(const Container& values, std::string& out) {
  const uint64_t bytes = values.size() * sizeof(values[0]);
  out.append(reinterpret_cast<const char*>(&bytes), sizeof bytes);
  if (bytes > 0) out.append(reinterpret_cast<const char*>(values.data()), bytes);
  out.append((8 - bytes % 8) % 8, '\0');
}

// A negative number is a missing one. It is written as 0, since Arrow may use it as an index.
template <class Number>
void write_numbers(std::vector<Number> values, std::string& out) {
  std::vector<uint8_t> present((values.size() + 7) / 8);
  for (size_t first = 0; first < values.size(); first += 8) {
    const size_t count = std::min<size_t>(8, values.size() - first);
    unsigned bits = 0;
    for (size_t bit = 0; bit < count; ++bit) bits |= unsigned{values[first + bit] >= 0} << bit;
    present[first / 8] = static_cast<uint8_t>(bits);
  }
  for (Number& value : values) value = std::max<Number>(value, 0);
  write_buffer(present, out);
  write_buffer(values, out);
}

}  // namespace

int32_t WordTable::Strings::place_of(std::string_view value) {
  const uint32_t hash = hash_text(value);
  size_t at = hash & (slots_.size() - 1);
  for (; slots_[at].place >= 0; at = (at + 1) & (slots_.size() - 1)) {
    if (slots_[at].hash != hash) continue;
    const int32_t* offset = &offsets_[slots_[at].place];
    if (value == std::string_view(&bytes_[offset[0]], offset[1] - offset[0]))
      return slots_[at].place;
  }
  if (bytes_.size() + value.size() > size_t{std::numeric_limits<int32_t>::max()}) {
    throw std::length_error("a column has over 2 GiB of different strings; take fewer at a time");
  }
  const auto place = static_cast<int32_t>(offsets_.size() - 1);
  slots_[at] = {hash, place};
  offsets_.push_back(static_cast<int32_t>(bytes_.append(value).size()));
  if (3 * offsets_.size() > slots_.size()) {
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
      if (slot.place < 0) continue;
      for (at = slot.hash; slots_[at &= slots_.size() - 1].place >= 0;) ++at;
      slots_[at] = slot;
    }
  }
  return place;
}

void WordTable::Strings::add(std::string_view value, size_t times) {
  const int32_t place = value.empty() ? -1 : place_of(value);
  for (; times > 0; --times) places_.push_back(place);
}

template <class ValueOf>
void WordTable::Strings::add_by_address(Span<const Sentence> sentences, ValueOf value_of) {
  struct Known {
    const char* data = nullptr;
    uint32_t size = 0;
    int32_t place = -1;
  } known[256];
  for (const Sentence& sentence : sentences) {
    places_.resize(places_.size() + sentence.words);
    int32_t* next = places_.data() + places_.size() - sentence.words;
    for (size_t word = sentence.first_word; word < sentence.end_word(); ++word) {
      const std::string_view value = value_of(word);
      Known& slot =
          known[hash_finish(reinterpret_cast<uintptr_t>(value.data()) + value.size()) >> 24];
      if ((slot.data != value.data()) | (slot.size != value.size()))
        slot = {value.data(), uint32_t(value.size()), value.empty() ? -1 : place_of(value)};
      *next++ = slot.place;
    }
  }
}

void WordTable::Strings::write(std::string& out) const {
  write_numbers(places_, out);
  // The index 0 of a missing value needs an entry, even in a column with no values.
  write_buffer(offsets_.size() > 1 ? offsets_ : std::vector<int32_t>{0, 0}, out);
  write_buffer(bytes_, out);
}

void WordTable::add(const Document& document, Span<const Sentence> sentences,
                    std::string_view unnamed) {
  for (const Sentence& sentence : sentences) {
    const bool named = !sentence.doc_id().empty();
    doc_ids_.add(named ? sentence.doc_id() : unnamed, sentence.words);
    const bool prefixed = !named && !unnamed.empty();
    if (prefixed) scratch_.assign(unnamed).append("-").append(sentence.id);
    sent_ids_.add(prefixed ? scratch_ : sentence.id, sentence.words);
    for (size_t field = 0; field < meta_.size(); ++field) {
      meta_[field].add(meta_value(sentence, meta_fields_[field]), sentence.words);
    }
    languages_.add(sentence.language, sentence.words);
    sizes_.push_back(sentence.words);
    texts_.add(sentence.text);
    for (size_t word = sentence.first_word; word < sentence.end_word(); ++word) {
      const Analysis& cells = document.analyses[word];
      ids_.push_back(static_cast<int32_t>(word - sentence.first_word + 1));
      forms_.add(cells.form), lemmas_.add(cells.known_lemma());
      heads_.push_back(document.heads[word]);
      misc_.add(whole_misc(document, word, scratch_));
      const CharSpan span = document.spans[word];
      starts_.push_back(span.empty() ? -1 : span.start);
      ends_.push_back(span.empty() ? -1 : span.end);
    }
  }
  upos_.add_by_address(sentences, [&](size_t word) { return document.analyses[word].upos; });
  xpos_.add_by_address(sentences, [&](size_t word) { return document.analyses[word].xpos; });
  feats_.add_by_address(sentences, [&](size_t word) { return document.analyses[word].feats; });
  labels_.add_by_address(sentences, [&](size_t word) { return document.labels[word]; });
  deps_.add_by_address(sentences, [&](size_t word) { return document.deps[word]; });
}

void WordTable::write(std::string& out) const {
  doc_ids_.write(out), sent_ids_.write(out);
  write_numbers(ids_, out);
  for (const Strings* column : {&forms_, &lemmas_, &upos_, &xpos_, &feats_}) column->write(out);
  write_numbers(heads_, out);
  labels_.write(out), deps_.write(out), misc_.write(out);
  write_numbers(starts_, out), write_numbers(ends_, out);
  languages_.write(out);
  for (const Strings& column : meta_) column.write(out);
  write_numbers(sizes_, out);
  texts_.write(out);
}

void write_word_table(const Document& document, const std::vector<std::string>& meta_fields,
                      std::string& out) {
  WordTable table(meta_fields);
  table.add(document, document.sentences);
  table.write(out);
}

}  // namespace pydfs
