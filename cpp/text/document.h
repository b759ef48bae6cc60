// Sentences in columns. Readers fill them, each step adds to them, and writers read them.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/span.h"
#include "base/strings.h"
#include "text/text_store.h"

namespace pydfs {

constexpr int kMaxWords = 100'000;  // in one sentence
// The limit for a sentence that cannot be cut into windows: for training, or to keep its heads.
constexpr int kMaxWholeWords = 5000;
constexpr int kNoHead = -1;
constexpr int16_t kNoConfidence = -1;
// The standard code for an undetermined language. Here it marks text that no model fits.
constexpr std::string_view kUndetermined = "und";

inline std::string too_many_words(int limit = kMaxWords) {
  return "the sentence has over " + std::to_string(limit) + " words; split it";
}

// What the tagger reads and fills in. A value that is `_` is empty, except for the form.
struct Analysis {
  std::string_view form, lemma, upos, xpos, feats;

  // UPOS, or XPOS in a treebank that has only that.
  std::string_view coarse_tag() const { return upos.empty() ? xpos : upos; }
  // The lemma of the form `_` may be `_`, which readers of CoNLL-U take for none.
  std::string_view known_lemma() const { return lemma == "_" ? "" : lemma; }
  // What stands for the word in counts and triples, since a treebank may have no lemmas.
  std::string_view lemma_or_form() const { return known_lemma().empty() ? form : lemma; }
};

// In code points from the start of a file or record.
struct CharSpan {
  uint64_t start = 0, end = 0;

  bool empty() const { return start == end; }
};

// A column that takes no room until it is used. Words past its end have the blank value.
template <class T>
class OptionalColumn {
 public:
  explicit OptionalColumn(T blank = {}) : blank_(blank) {}

  T operator[](size_t word) const { return word < values_.size() ? values_[word] : blank_; }
  void set(size_t word, T value) {
    if (word < values_.size()) return void(values_[word] = value);
    if (word > values_.size()) values_.resize(word, blank_);
    values_.push_back(value);
  }
  // The first `words` values, to fill in.
  Span<T> fill(size_t words) {
    if (words > values_.size()) values_.resize(words, blank_);
    return {values_.data(), words};
  }
  size_t size() const { return values_.size(); }
  void clear() { values_.clear(); }

 private:
  std::vector<T> values_;
  T blank_;
};

// A file, or a row of a corpus, that sentences came from.
struct Record {
  std::string id;  // empty for a text that has no name
  std::vector<std::pair<std::string, std::string>> meta = {};
  std::vector<std::string> meta_json = {};  // each value as JSON, or empty for a string
  std::string id_prefix = {};               // of its sentences
  bool own_numbers = true;                  // Its sentences count from 1.
};

// A line of a sentence that is not a word, such as a comment or a multiword token's range.
struct NonWordLine {
  enum Kind : uint8_t { kComment, kMultiword, kEmptyNode, kMarkup };

  Kind kind;
  int words_before;  // in its sentence
  int words;         // of a multiword token
  std::string_view row;
};

struct Sentence {
  uint32_t first_word = 0, words = 0;  // A block of comments alone has no words.
  uint32_t first_non_word = 0, non_words = 0;
  size_t line = 0;  // of its first row, if it was read from rows
  std::string_view id = {}, text = {};
  std::string_view language = {};  // the code of its model's language, or else what the input says
  std::shared_ptr<const Record> record = {};
  bool opens_record = false, opens_paragraph = false;
  bool has_own_comments = true;  // Otherwise writers make them from the fields above.

  std::string_view doc_id() const { return record ? record->id : std::string_view(); }
  size_t end_word() const { return first_word + words; }
};

// Its strings are views: of the input, of a model, of a workspace, or of its own `store`.
struct Document {
  std::vector<Sentence> sentences;
  std::vector<NonWordLine> non_words;

  // The columns, with an entry for each word.
  std::vector<Analysis> analyses;
  std::vector<int> heads;  // an ID within the sentence, 0 for the root, or kNoHead
  std::vector<std::string_view> labels;
  OptionalColumn<int16_t> confidences{kNoConfidence};  // of the heads, in thousandths
  OptionalColumn<int16_t> label_confidences{kNoConfidence}, tag_confidences{kNoConfidence};
  OptionalColumn<std::string_view> entities;  // such as B-PER; empty outside a named entity
  OptionalColumn<std::string_view> deps, misc;
  OptionalColumn<std::string_view> extra;  // the input's further cells, with tabs between them
  OptionalColumn<std::string_view> lines;  // of a vertical file, as they were
  OptionalColumn<CharSpan> spans;          // of each word's token, unless it was read from rows

  TextStore store;

  Document() = default;
  Document(Document&&) = default;
  Document& operator=(Document&&) = default;

  size_t words() const { return analyses.size(); }
  Span<const Analysis> analyses_of(const Sentence& sentence) const {
    return {analyses.data() + sentence.first_word, sentence.words};
  }
  Span<const int> heads_of(const Sentence& sentence) const {
    return {heads.data() + sentence.first_word, sentence.words};
  }
  Span<const NonWordLine> non_words_of(const Sentence& sentence) const {
    return {non_words.data() + sentence.first_non_word, sentence.non_words};
  }
  bool is_only_markup(const Sentence& sentence) const {
    return sentence.words == 0 && sentence.non_words > 0 &&
           non_words[sentence.first_non_word].kind == NonWordLine::kMarkup;
  }
  bool has_heads(const Sentence& sentence) const;
  bool has_whole_tree(const Sentence& sentence) const;
  // The line of the input that has the word with this ID.
  size_t line_of(const Sentence& sentence, int id) const;

  // Keeps the buffers.
  void clear();
  // Adds some sentences of another document, as views of the same strings.
  void append(const Document& other, size_t first_sentence, size_t count);
  // The same with copies of the strings, so that they outlive their sources.
  void append_copy(const Document& other, size_t first_sentence, size_t count);
};

// A document for each sentence, with its own strings.
std::vector<Document> each_sentence(const Document& document);

}  // namespace pydfs
