// Predicts tags from the network's word vectors, and lemmas from those tags.
#pragma once

#include <vector>

#include "dense/dense_model.h"
#include "dense/word_vectors.h"
#include "features/context.h"
#include "morphology/missing_columns.h"

namespace pydfs {

// One thread's workspace. Words are indexed by their positions in a batch.
class DenseTagger {
 public:
  explicit DenseTagger(const DenseModel& model);

  void forget_lemmas() { lemmatizer_.forget(); }
  // The words must stay valid until the next call.
  void start(Span<const Analysis* const> words);

  // Call this after each layer, with the words that the layer ran on.
  void choose_coarse_tags(const WordVectors& vectors, Span<const uint16_t> words, int32_t margin);
  // -1 for a word that came with one.
  int coarse_tag(int word) const { return coarse_[word]; }
  bool in_doubt(int word) const { return in_doubt_[word]; }

  // After the last layer, list the sentences that lack tags, choose for them all, and fill each.
  void list_for_full_tags(Extent sentence);
  void choose_full_tags(const WordVectors& vectors);
  void fill(Span<Analysis> words, int first_position, MissingColumns missing);
  // Then this gives other tags to the words whose tags the lemmatizer speaks against.
  void reconsider(const WordVectors& vectors);
  // For a word that came with no tags, the one that it now has; otherwise -1.
  const int* whole_tags() const { return whole_.data(); }

 private:
  static bool is_blank(const Analysis& word) {
    return word.upos.size() + word.xpos.size() + word.feats.size() == 0;
  }
  // Ceilings that let through the choices from `first` to `end` that pass, or all if none does.
  template <class Passes>
  const int16_t* allowing(int first, int end, Passes passes);

  // A word that came with no tags, and what the lemmatizer says against those that it got.
  struct Doubt {
    Analysis* word;
    int position;
    WordPlace place;
    TagEvidence evidence;
  };
  bool is_restricted(int word) const {
    return !words_[word]->xpos.empty() || !words_[word]->feats.empty() || is_inflected_[word];
  }
  bool allows(int word, int tag) const {
    return inventory_.tags()[tag].agrees_with(*words_[word]) &&
           !(is_inflected_[word] && is_lemma_tag_[tag]);
  }

  // Each of these chooses among the tags of `coarse`, from the layer's outputs for some words.
  void choose_whole_tags(int coarse, Span<const uint16_t> words, const int16_t* outputs);
  void choose_by_attributes(int coarse, Span<const uint16_t> words, const int16_t* outputs);

  const TagInventory& inventory_;
  const DenseModel& model_;
  const Kernels& kernels_ = kernels_for(instructions());
  Lemmatizer lemmatizer_;
  std::vector<uint64_t> lemma_keys_;
  std::vector<WordPlace> places_;
  const uint32_t proper_noun_ = hash_text("PROPN");
  GivenTags given_;
  Span<const Analysis* const> words_;
  std::vector<int> coarse_, full_, whole_;
  std::vector<uint8_t> in_doubt_, is_inflected_;
  std::vector<uint8_t> is_lemma_tag_;  // for each tag, whether its words are their own lemmas
  std::vector<Doubt> doubts_;
  std::vector<std::vector<uint16_t>> by_coarse_tag_;
  Buffer<int16_t> any_coarse_tag_, any_full_tag_, ceilings_, sums_;
  Buffer<int32_t> lane_scores_;
};

}  // namespace pydfs
