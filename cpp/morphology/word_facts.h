// The vocabulary: statistics of each word from a model's treebank, raw text and lexicon.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/compact_table.h"

namespace pydfs {

// Every field is 0 for a word that the model has not met.
struct WordFacts {
  enum Field {
    kFrequency,
    kTag,  // its likeliest coarse tag's rank, from 1
    kCapitalization,
    kVariety,  // accessor variety, in a script without spaces
    kLemmaOf,  // `lemma_bit` of each tag under which it is a lemma
    kListed,   // in a lexicon
    kInTreebank,
    kNeverLast,  // in a sentence, like "the"
    kReportsSpeech,
    kFields
  };
  enum Frequency {
    kUnseen,
    kOnce,
    kRare,
    kOccasional,
    kEstablished,
    kCommon,
    kFrequent,
    kUbiquitous
  };
  // Why a word is capitalized: only at a sentence's start, mostly there, or as a name or an
  // acronym.
  enum Capitalization { kUnknown, kSentenceInitial, kUsuallyLower, kName, kAcronym };

  uint32_t operator[](Field field) const {
    return (bits & ((1u << kStarts[field + 1]) - 1)) >> kStarts[field];
  }
  void set(Field field, uint32_t value) { bits += (value - (*this)[field]) << kStarts[field]; }

  static uint32_t lemma_bit(uint32_t upos_atom) {
    static const uint32_t noun = hash_text("NOUN"), verb = hash_text("VERB");
    return upos_atom == noun ? 1 : upos_atom == verb ? 2 : 4;
  }

  static constexpr int kStarts[kFields + 1] = {0, 3, 7, 10, 13, 16, 17, 18, 19, 20};
  uint32_t bits = 0;
};

class Vocabulary {
 public:
  static constexpr char kArray[] = "words";

  // Throws ModelError.
  explicit Vocabulary(const Archive& archive) : table_(archive, kArray) {}

  bool empty() const { return table_.empty(); }
  WordFacts operator[](uint32_t form_atom) const { return {table_.find(form_atom)}; }
  void prefetch(uint32_t form_atom) const { table_.prefetch(form_atom); }

 private:
  CompactTable table_;
};

}  // namespace pydfs
