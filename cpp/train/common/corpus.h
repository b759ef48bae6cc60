#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/conllu_reader.h"
#include "sparse/tagger.h"
#include "train/common/string_index.h"

namespace pydfs {

constexpr int kNoLabel = -1;

// A teacher's second choice of head, and its share of the two choices' probability.
struct Rival {
  int16_t head = kNoHead;
  uint8_t percent = 0;
};

// One sentence for the parser. Heads, labels and rivals count from entry 1, and may be unknown.
struct Example {
  Span<const WordCode> words;      // with the tags that the file gives
  Span<const WordCode> predicted;  // with those of a tagger that has not seen the sentence
  Span<const int> heads, labels;
  Span<const Rival> rivals;
  bool model_labelled;

  int size() const { return static_cast<int>(words.size()); }
};

// Annotated sentences, held as numbers for all the epochs of training.
class Corpus {
 public:
  // A sentence's surface tokens and their spacing, as far as the file records it.
  struct Surface {
    struct Token {
      int form, first_word, words;
      bool space_after;
    };
    std::vector<Token> tokens;
    bool opens_paragraph, model_labelled;
  };
  struct Ids {
    int form, lemma, tag;
  };

  explicit Corpus(bool single_root) : single_root_(single_root) {}

  // Throws InputError for malformed text. Errors in trees go to `errors`.
  void add(const Chunk& chunk, bool model_labelled);

  size_t size() const { return starts_.size() - 1; }
  bool single_root() const { return single_root_; }
  const std::vector<std::string>& errors() const { return errors_; }
  // Sentences left out for a cycle or a bad head; those with several roots are kept.
  size_t broken() const { return broken_; }
  // The line of each sentence's first word.
  const std::vector<size_t>& lines() const { return lines_; }

  const StringIndex& forms() const { return forms_; }     // lemmas too
  const StringIndex& tags() const { return tag_names_; }  // UPOS, XPOS and FEATS, with tabs between
  const StringIndex& labels() const { return label_names_; }
  Span<const Ids> ids(size_t sentence) const {
    return {&ids_[starts_[sentence]], length(sentence)};
  }
  Analysis analysis(const Ids& word) const;
  bool is_model_labelled(size_t sentence) const { return surfaces_[sentence].model_labelled; }
  const Surface& surface(size_t sentence) const { return surfaces_[sentence]; }

  // Gives these sentences their `words`, or else their `predicted`. Threads may share the work once
  // `reserve_codes` has run.
  void reserve_codes();
  void encode(const TaggerModel& model, Span<const int32_t> sentences, bool predicted);
  Example operator[](size_t sentence) const;

 private:
  size_t length(size_t sentence) const { return starts_[sentence + 1] - starts_[sentence]; }
  Surface read_surface(const Document& document, const Sentence& sentence);

  bool single_root_;
  size_t broken_ = 0;
  StringIndex forms_, tag_names_, label_names_;
  std::vector<size_t> starts_{0}, lines_;
  std::vector<Ids> ids_;
  std::vector<Surface> surfaces_;
  std::vector<WordCode> codes_, predicted_;
  std::vector<int> heads_, labels_;
  std::vector<Rival> rivals_;
  std::vector<std::string> errors_;
};

// Some sentences of a corpus, such as one side of a held-out split. One may be listed many times.
class Sample {
 public:
  // With `predicted`, every example has the predicted tags alone.
  Sample(const Corpus& corpus, std::vector<int32_t> sentences, bool predicted = false);

  const Corpus& corpus() const { return corpus_; }
  const std::vector<int32_t>& sentences() const { return sentences_; }
  bool predicted() const { return predicted_; }
  // A sentence longer than the parser takes as a whole comes as several windows, in which a head
  // outside the window is unknown. Whole, it would cost time by the square of its length.
  std::vector<Example> examples() const;
  // The place among `labels` of each label of the corpus, or kNoLabel.
  std::vector<int> label_places(const std::vector<std::string_view>& labels) const;

 private:
  struct Window {
    size_t first;  // of the sentence's words, from 0
    std::vector<int> heads;
    std::vector<Rival> rivals;
  };
  static std::vector<Window> cut_into_windows(const Example& whole);

  const Corpus& corpus_;
  std::vector<int32_t> sentences_;
  bool predicted_;
  std::map<int32_t, std::vector<Window>> windows_;  // of the long sentences
};

}  // namespace pydfs
