#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "features/normalizer.h"
#include "morphology/edit_rules.h"
#include "morphology/lemma_guesser.h"

namespace pydfs {

// A lemma is found in lower case, as an exception or else a guess, and then gets its capitals. A
// model may also have suffix rules, which come first and rewrite the form with its capitals.
class LemmaModel {
 public:
  enum Casing { kAsForm, kLower, kTitle, kUpper, kCasings };

  // Throws ModelError.
  explicit LemmaModel(const Archive& archive);

  // Whether the treebank had no lemmas.
  bool empty() const { return !guesser_; }
  // Sets `lemma`, or returns false if the form is its own. The model must not be empty.
  bool find(std::string_view form, const TagCode& tag, std::string& lemma) const;

  // An exception under a coarse tag is for its inflected words: "saw" may be a lemma too.
  static RuleKeys exception_keys(uint32_t form_atom, const TagCode& tag, bool inflected) {
    return {{form_atom + LemmaGuesser::full_tag_key(tag), form_atom + tag.upos}, 1u + inflected, 2};
  }
  // From the most exact to the most general.
  static std::array<uint32_t, 4> casing_keys(uint32_t shape_atom, std::string_view lemma,
                                             const TagCode& tag, const Vocabulary& words);
  static void recase(Casing casing, std::string_view form, std::string& lemma);

 private:
  Normalizer normalizer_;
  EditRules exceptions_;
  std::optional<EditRules> suffix_rules_;
  std::optional<LemmaGuesser> guesser_;
  std::optional<HashTable> casings_;
};

}  // namespace pydfs
