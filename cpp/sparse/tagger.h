// Fills in the lemmas and tags that a sentence lacks, and encodes it for the parser.
#pragma once

#include <vector>

#include "base/score_table.h"
#include "features/word_classes.h"
#include "morphology/lemmatizer.h"
#include "morphology/missing_columns.h"

namespace pydfs {

struct TaggerModel {
  // Throws ModelError.
  explicit TaggerModel(const Archive& archive);

  // `guesses` maps the first key to twice a word's likeliest coarse tag, plus one if it has no
  // other; `sure_tags` maps the second to the only full tag that it has under that coarse tag.
  static uint32_t guess_key(const uint32_t* atoms) { return atoms[kAtomForm] + atoms[kAtomShape]; }
  static uint32_t sure_tag_key(const uint32_t* atoms) {
    return atoms[kAtomForm] + atoms[kAtomUpos];
  }

  WordClasses classes;
  TagInventory inventory;
  HashTable guesses, sure_tags;
  LemmaModel lemmas;
  std::vector<Group> tag_groups, morphology_groups;
};

// One thread's workspace.
class Tagger {
 public:
  static constexpr int32_t kMargin = 4 * kScoreUnit;

  explicit Tagger(const TaggerModel& model)
      : model_(model), lemmatizer_(model.lemmas), forms_(model.classes), given_(model.inventory) {}

  // With `retag`, all that the model can predict counts as missing. New lemmas stay valid until
  // `forget_lemmas`.
  MissingColumns tag(Span<Analysis> words, Span<WordCode> codes, bool retag);
  void forget_lemmas() { lemmatizer_.forget(); }
  // Where the next call notes the scores of coarse tags, if anywhere.
  void keep_scores(ScoreTable* table, size_t first_word) {
    kept_ = table, first_kept_ = first_word;
  }

  // The steps of `tag`, for training. `codes` must have their spelling and classes.
  void choose_coarse_tags(Span<const Analysis> words, Span<WordCode> codes, int32_t margin);
  void choose_full_tags(Span<const Analysis> words, Span<const WordCode> codes, int32_t margin);
  StagedClassifier& classifier() { return classifier_; }
  int coarse_tag(int word) const { return coarse_[word]; }

 private:
  void note_scores(size_t words);

  const TaggerModel& model_;
  Context context_;
  StagedClassifier classifier_;
  std::vector<int> coarse_, full_;  // by word; -1 for a given tag that the model lacks
  std::vector<uint8_t> untagged_, blank_;
  Lemmatizer lemmatizer_;
  FormEncoder forms_;
  GivenTags given_;
  ScoreTable* kept_ = nullptr;
  size_t first_kept_ = 0;
  std::vector<uint8_t> was_scored_;
};

// For one sentence at a time, where speed does not matter.
std::vector<WordCode> encode_sentence(const TaggerModel& model, Span<const Analysis> sentence);

}  // namespace pydfs
