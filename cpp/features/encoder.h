// Turns words into integers, once; nothing after this reads a string.
#pragma once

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
  uint8_t agreement[kAgreementFeatures];  // a small hash of each value, or 0 if absent
};

// UPOS, or XPOS in a treebank that has only that.
inline std::string_view coarse_tag(const Word& word) {
  const std::string_view upos = word.value(kUpos);
  return upos.empty() ? word.value(kXpos) : upos;
}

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

// Holds a cache, so each thread needs its own.
class Encoder {
 public:
  WordCode encode(const Word& word);

 private:
  struct Morphology {
    uint64_t feats_hash = 0;
    uint32_t case_atom = 0;
    uint8_t agreement[kAgreementFeatures] = {};
  };
  const Morphology& morphology(std::string_view feats);

  std::array<Morphology, 512> cache_;
};

// The code of the same word with FORM and UPOS only.
WordCode with_upos_only(WordCode code);

}  // namespace pydfs
