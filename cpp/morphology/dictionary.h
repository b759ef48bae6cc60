// A lexicon, stored as its lemmas, the rules that lead from forms to them, and the forms that those
// rules get wrong. All text here is in lower case.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "morphology/ending_rules.h"

namespace pydfs {

// The lemmas that one form may have under one part of speech.
struct LemmaCandidates {
  static constexpr size_t kMost = 3;
  struct Candidate {
    std::string lemma;
    int weight;
  };

  std::array<Candidate, kMost> items;
  size_t size = 0;

  const Candidate* begin() const { return items.data(); }
  const Candidate* end() const { return items.data() + size; }
  bool has(std::string_view lemma) const;
  void add(std::string_view lemma, int weight);
};

class Dictionary {
 public:
  static constexpr int kValueBits = 16;

  // Auxiliaries inflect as verbs do, and lexicons seldom tell them apart.
  static uint32_t word_class(uint32_t upos);
  static bool is_verb(uint32_t upos);

  // The keys of "dictionary.lemmas".
  static uint32_t lemma_key(std::string_view lemma, uint32_t word_class);
  static uint32_t coverage_key(uint32_t word_class) { return hash_pair(word_class, 2); }
  static uint32_t compounding_key(uint32_t word_class) { return hash_pair(word_class, 3); }
  static uint32_t paradigms_key(uint32_t word_class) { return hash_pair(word_class, 4); }
  // "dictionary.exceptions" leads from these to rewrite rules, numbered from 1.
  static uint32_t exception_key(uint32_t form_atom, uint32_t word_class, uint32_t number) {
    return hash_pair(form_atom + word_class, number);
  }
  // The bits that a value leaves free make false matches sixteen times rarer.
  static CompactTable::Entries::value_type entry(uint32_t key, uint32_t value) {
    return {key, check_of(key) << kValueBits | value};
  }

  // Throws ModelError.
  explicit Dictionary(const Archive& archive);

  // 0 for an unknown lemma. Otherwise it grows by 1 as the lemma's frequency doubles.
  int weight(std::string_view lemma, uint32_t upos) const;
  void find(std::string_view form, uint32_t upos, LemmaCandidates& found) const;
  // Minus the log probability that a rare word of this class is missing, in units of cost. It is 0
  // for a class that the lexicon lacks.
  int cost_of_absence(uint32_t upos) const {
    return value(lemmas_, coverage_key(word_class(upos)));
  }
  // Whether new words of this class are often compounds that are written as one word.
  bool has_compounds(uint32_t upos) const {
    return value(lemmas_, compounding_key(word_class(upos))) != 0;
  }
  // Whether the lexicon had regular forms too, so that the rules have been checked against them.
  bool has_paradigms(uint32_t upos) const {
    return value(lemmas_, paradigms_key(word_class(upos))) != 0;
  }
  const EndingRules& rules() const { return rules_; }

 private:
  static uint32_t check_of(uint32_t key) { return small_atom(key) >> 28; }
  static int value(const CompactTable& table, uint32_t key) {
    const uint32_t found = table.find(key);
    return found >> kValueBits == check_of(key) ? found & ((1 << kValueBits) - 1) : 0;
  }

  CompactTable lemmas_, exceptions_;
  EndingRules rules_;
};

}  // namespace pydfs
