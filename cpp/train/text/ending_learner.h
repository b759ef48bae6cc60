// Learns the tables of `EndingRules` from word types.
#pragma once

#include <deque>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "morphology/ending_rules.h"
#include "train/common/string_index.h"

namespace pydfs {

// A `RewriteRule` as a model stores it. There is none if it would change digits, or strip more than
// `most_letters`, which is at most `RewriteRule::kMaxLetters`.
std::optional<std::string> rewriting_between(std::string_view form, std::string_view lemma,
                                             size_t most_letters);

class EndingLearner {
 public:
  struct Limits {
    size_t letters;  // A larger change says nothing about other words.
    size_t types;    // An ending needs this many.
    size_t rules;    // An ending with no more than this many needs no longer ones.
  };

  explicit EndingLearner(Limits limits) : limits_(limits) {}

  // Once for each type. Both words are in lower case.
  void add(std::string_view form, std::string_view lemma, std::initializer_list<uint32_t> tag_keys);
  void learn();
  // Returns a rule's number, and has it stored if it is new.
  uint32_t number_of(std::string_view rewriting) { return stored_.add(rewriting); }
  void store(const std::string& section, Archive& archive) const;

 private:
  struct Type {
    std::u32string form;
    int rewriting;
  };
  using Distribution = std::vector<std::pair<double, int>>;  // of rewritings, the likeliest first

  void grow(uint32_t key, const std::u32string& ending, const std::vector<const Type*>& types,
            const Distribution& shorter);
  uint32_t place_of(const Distribution& distribution);

  Limits limits_;
  StringIndex rewritings_, stored_;
  std::vector<std::u32string> strips_;
  std::deque<Type> types_;
  std::map<uint32_t, std::vector<const Type*>> by_tag_;
  std::map<uint32_t, std::pair<size_t, size_t>> unchanged_;  // types, and all the tag's types
  std::map<std::vector<int32_t>, uint32_t> places_;
  std::vector<int32_t> choices_;
  std::multimap<size_t, std::pair<uint32_t, uint32_t>, std::greater<>> endings_;  // by their types
};

}  // namespace pydfs
