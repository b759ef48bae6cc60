// Which labels an arc may have. Any model keeps the root's labels apart from the others. One of
// Universal Dependencies also keeps the rules of that project's validator, at its level 3.
#pragma once

#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "base/buffer.h"
#include "morphology/auxiliaries.h"
#include "morphology/tag_inventory.h"

namespace pydfs {

// What the rules ask about a word.
struct WordTraits {
  uint8_t part_of_speech;  // as it acts in the sentence: its ExtPos, or else its UPOS
  bool nominal, noun, negation, possessive, typo, bare_x;
};

class LabelRules {
 public:
  using Relations = uint64_t;  // a bit for each universal relation, and for `kInnerSubject`
  enum Side { kFromRoot, kHeadOnLeft, kHeadOnRight, kSides };
  static constexpr Relations kInnerSubject = Relations{1} << 63;

  // Bit 0 of a label's `sides` says that a word may give it, and bit 1 that the root may.
  LabelRules(const std::vector<std::string_view>& labels, Span<const uint8_t> sides,
             const TagInventory& inventory, const Auxiliaries& auxiliaries);

  // The bits of the relations named, with spaces between them.
  static constexpr Relations relations(std::string_view names);

  bool universal() const { return universal_; }
  WordTraits traits(const Analysis& word) const;
  WordTraits traits(int tag) const { return traits_[tag]; }
  WordTraits unknown_traits() const { return traits(Analysis{}); }
  bool is_proper_noun(WordTraits word) const;

  // For `Kernels::find_best`: the lowest score for each label that is ruled out.
  const int16_t* ceilings(WordTraits word, Side side) const {
    return &ceilings_[(word.part_of_speech * kSides + side) * width_];
  }
  // Some treebanks let a noun be `det:poss` or `advmod`. This gives those labels' scores to the
  // ones that the guidelines have for it, since the next best label is often far from the meaning.
  template <class Score>
  void favour_nominal_labels(WordTraits word, WordTraits head, Score* scores) const {
    if (!word.noun) return;
    for (const auto [forbidden, under_nominal, under_other] : nominal_labels_) {
      Score& allowed = scores[head.nominal ? under_nominal : under_other];
      if (scores[forbidden] > allowed) std::swap(scores[forbidden], allowed);
    }
  }
  // Only a registered lemma may be a copula.
  bool fits_lemma(int label, const Analysis& word) const {
    return !(relations_[label] & copula_) || auxiliaries_.may_be_copula(word.known_lemma());
  }
  // Turns the user names that start a sentence from arguments into vocatives or parataxis.
  void label_addressees(Span<const Analysis* const> words, int16_t* labels) const;
  Relations relation(int label) const { return relations_[label]; }
  // The relations that a word with this label may not give, but for a few exceptions.
  Relations forbidden_below(int label) const { return forbidden_below_[label]; }

 private:
  static constexpr std::string_view kRelationNames[] = {
      "acl",       "advcl",      "advmod",   "amod",     "appos", "aux",      "case",   "cc",
      "ccomp",     "clf",        "compound", "conj",     "cop",   "csubj",    "dep",    "det",
      "discourse", "dislocated", "expl",     "fixed",    "flat",  "goeswith", "iobj",   "list",
      "mark",      "nmod",       "nsubj",    "nummod",   "obj",   "obl",      "orphan", "parataxis",
      "punct",     "reparandum", "root",     "vocative", "xcomp"};

  const Auxiliaries& auxiliaries_;
  Relations copula_;
  int16_t addressee_ = -1, subject_ = -1;
  bool universal_;
  size_t width_;
  std::vector<Relations> relations_, forbidden_below_;
  std::vector<std::array<int16_t, 3>> nominal_labels_;
  std::vector<WordTraits> traits_;
  Buffer<int16_t> ceilings_;
};

constexpr LabelRules::Relations LabelRules::relations(std::string_view names) {
  Relations bits = 0;
  for (size_t start = 0, end = 0; start < names.size(); start = end + 1) {
    end = std::min(names.find(' ', start), names.size());
    for (size_t bit = 0; bit < std::size(kRelationNames); ++bit)
      bits |= Relations{kRelationNames[bit] == names.substr(start, end - start)} << bit;
  }
  return bits;
}

}  // namespace pydfs
