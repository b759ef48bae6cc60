#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "features/normalizer.h"
#include "morphology/auxiliaries.h"
#include "morphology/compound_marker.h"
#include "morphology/edit_rules.h"
#include "morphology/lemma_guesser.h"

namespace pydfs {

// What the lemmatizer can tell the tagger about a word and its tag.
enum class TagEvidence : uint8_t {
  kNone,
  kListed,       // The dictionary has the word under this part of speech.
  kInflected,    // So it has, but as an inflected form, while the full tag is a lemma's.
  kUnlisted,     // The dictionary has most words of this part of speech, and lacks this one.
  kNoAuxiliary,  // The tag is AUX, and the lemma is not a registered auxiliary.
};

// Where a word stands, which says what its capital means.
enum class WordPlace : uint8_t { kInside, kFirst, kBeforeName, kFirstBeforeName };
inline WordPlace word_place(bool is_first, bool is_before_name) {
  return static_cast<WordPlace>(is_first + 2 * is_before_name);
}

// A lemma is found in lower case, as an exception or else a guess, and then gets its capitals. A
// model may also have suffix rules, which come first and rewrite the form with its capitals.
class LemmaModel {
 public:
  // A number may lose the commas or the stops between its groups of digits.
  enum Casing { kAsForm, kLower, kTitle, kUpper, kWithoutCommas, kWithoutStops, kCasings };
  static constexpr size_t kCasingKeys = 7;

  // Throws ModelError.
  explicit LemmaModel(const Archive& archive);

  // Whether the treebank had no lemmas.
  bool empty() const { return !guesser_; }
  // Sets `lemma`. The model must not be empty.
  TagEvidence find(std::string_view form, const TagCode& tag, WordPlace place,
                   std::string& lemma) const;

  bool is_uninflected(const TagCode& tag) const { return guesser_->is_uninflected(tag); }
  // How much `TagEvidence::kUnlisted` says against the tag, in the units of `EndingRules`.
  int cost_of_absence(uint32_t upos) const {
    return guesser_->dictionary() ? guesser_->dictionary()->cost_of_absence(upos) : 0;
  }
  const Auxiliaries& auxiliaries() const { return auxiliaries_; }

  // An exception under a coarse tag is for its inflected words: "saw" may be a lemma too.
  static RuleKeys exception_keys(uint32_t form_atom, const TagCode& tag, bool inflected) {
    return {{form_atom + LemmaGuesser::full_tag_key(tag), form_atom + tag.upos}, 1u + inflected, 2};
  }
  // This is for a form that is never a lemma, such as "thru", whatever features the tagger gives
  // it.
  static RuleKeys any_tag_keys(uint32_t form_atom, uint32_t upos) {
    return {{form_atom + hash_pair(upos, 2)}, 1, 1};
  }
  // From the most exact to the most general.
  static std::array<uint32_t, kCasingKeys> casing_keys(uint32_t shape_atom, std::string_view lemma,
                                                       const TagCode& tag, WordPlace place,
                                                       const LemmaGuesser& guesser);
  static void recase(Casing casing, std::string_view form, std::string& lemma);

 private:
  Normalizer normalizer_;
  void add_capitals(std::string_view form, uint32_t shape_atom, std::string_view unmarked,
                    const TagCode& tag, WordPlace place, std::string& lemma) const;
  TagEvidence find_in_lower_case(std::string_view form, uint32_t form_atom, const TagCode& tag,
                                 bool is_capitalized, std::string& lemma) const;
  bool find_auxiliary(std::string_view form, const TagCode& tag, std::string& lemma) const;

  EditRules exceptions_;
  Auxiliaries auxiliaries_;
  std::optional<EditRules> suffix_rules_;
  std::optional<LemmaGuesser> guesser_;
  std::optional<CompoundMarker> compounds_;
  std::optional<HashTable> casings_;
};

}  // namespace pydfs
