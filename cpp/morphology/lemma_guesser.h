// Finds the lemma of a word that the treebank may lack. If the dictionary has the word, or the last
// part of a compound, the tag chooses among its lemmas. Otherwise the word's ending and tag propose
// rewrite rules, and one that gives a known word is preferred. Chains of morphemes have a model of
// their own. All text here is in lower case.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "features/encoder.h"
#include "morphology/dictionary.h"
#include "morphology/morpheme_segmenter.h"
#include "morphology/word_facts.h"

namespace pydfs {

class LemmaGuesser {
 public:
  static constexpr int kMaxLemmaEnding = 3;  // letters

  // The roots of "lemmas.endings". It also flags `uninflected_key` of each tag whose words are
  // nearly always their own lemmas.
  static uint32_t full_tag_key(const TagCode& tag) { return hash_pair(tag.tag, tag.feats); }
  static uint32_t coarse_tag_key(const TagCode& tag) { return hash_pair(tag.upos, 1); }
  static uint32_t uninflected_key(uint32_t tag_key) { return EndingRules::longer_key(tag_key, 0); }
  // "lemmas.lemma_endings" has this for the last letters of each lemma. With 0 letters, it leads to
  // how many letters the class's endings have.
  static uint32_t lemma_ending_key(std::string_view lemma, uint32_t upos, int letters);

  // Throws ModelError.
  explicit LemmaGuesser(const Archive& archive);

  bool is_uninflected(const TagCode& tag) const {
    return rules_.is_flagged(uninflected_key(full_tag_key(tag)));
  }
  // Whether the language leaves its proper nouns nearly always as they are.
  bool has_uninflected_names() const { return has_uninflected_names_; }
  // Returns whether the lemma is from the dictionary.
  bool guess(std::string_view form, const TagCode& tag, std::string& lemma) const;
  // Whether the lemma comes from a rule that most words with this tag have, whatever their ending.
  bool follows_usual_rule(std::string_view form, const TagCode& tag, std::string_view lemma) const;

  const Vocabulary& words() const { return words_; }
  const Dictionary* dictionary() const { return dictionary_ ? &*dictionary_ : nullptr; }

 private:
  // Finds the lemmas of an end of the form, and returns where that end starts.
  size_t look_up_compound(std::string_view form, uint32_t upos, LemmaCandidates& found) const;
  const std::string& choose(std::string_view form, const TagCode& tag,
                            const LemmaCandidates& found) const;
  void guess_by_analogy(std::string_view form, const TagCode& tag, std::string& lemma) const;
  int support(std::string_view lemma, bool unchanged, uint32_t upos) const;
  bool has_possible_ending(std::string_view lemma, uint32_t upos) const;

  Vocabulary words_;
  EndingRules rules_;
  std::optional<CompactTable> lemma_endings_;
  std::optional<Dictionary> dictionary_;
  std::optional<MorphemeSegmenter> segmenter_;
  bool has_uninflected_names_;
};

}  // namespace pydfs
