// Turns words into integers, once; nothing after this reads a string.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "base/archive.h"
#include "features/atoms.h"
#include "text/document.h"

namespace pydfs {

constexpr int kAgreementFeatures = 3;  // Case, Gender, Number

struct WordCode {
  uint32_t atoms[kLexicalAtoms];
  uint32_t agreement;  // a byte for each feature: a hash of its value, or 0 if absent
};

// The part of a word's code that its tags decide.
struct TagCode {
  uint32_t upos = 0, tag = 0, feats = 0, case_value = 0, agreement = 0;

  void copy_to(WordCode& code) const {
    code.atoms[kAtomUpos] = upos, code.atoms[kAtomTag] = tag, code.atoms[kAtomFeats] = feats;
    code.atoms[kAtomCase] = case_value, code.agreement = agreement;
  }
};

// Folds the accents that follow a letter into it, so that NFD reads as NFC does.
uint32_t with_accents(uint32_t letter, std::string_view form, size_t& at);
// Sets the atoms that spelling decides.
void encode_form(std::string_view form, uint32_t* atoms);
// The `form` atom alone, of a text that may come in pieces.
class FormHash {
 public:
  void add(uint32_t lower_letter) { state_ = hash_step(state_, lower_letter); }
  void add(std::string_view text);
  uint32_t atom() const { return hash_finish(state_); }

 private:
  uint64_t state_ = kHashSeed;
};
uint32_t form_atom(std::string_view form);
// What `FormHash` makes of a text, for one that is hashed many times.
void append_hashed_letters(std::string_view text, std::vector<uint32_t>& letters);
// These two return `form`, or a view of `scratch`. Joiners stay where they shape a script or an
// emoji.
std::string_view without_invisibles(std::string_view form, std::string& scratch);
std::string_view as_seen(std::string_view form, std::string& scratch);  // with accents composed too
uint32_t encode_lemma(std::string_view lemma);
TagCode encode_tags(const Analysis& word);

// The treebank's coarse tags, and how much each says about the word that it attaches to.
class TagSet {
 public:
  explicit TagSet(const Archive& archive);

  uint8_t class_of(uint32_t tag_hash) const {
    for (size_t slot = tag_hash % kSlots;; slot = (slot + 1) % kSlots) {
      if (classes_[slot] == 0) return kTagClasses - 1;
      if (hashes_[slot] == tag_hash) return classes_[slot];
    }
  }
  // 0 unless the class holds markers: function words such as prepositions and conjunctions.
  uint8_t marker_rank(uint8_t tag_class) const { return marker_ranks_[tag_class]; }

 private:
  static constexpr size_t kSlots = 256;
  std::array<uint32_t, kSlots> hashes_{};
  std::array<uint8_t, kSlots> classes_{};
  Span<const uint8_t> marker_ranks_;
};

}  // namespace pydfs
