// Learns the tables of a `LemmaGuesser` from word types.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "morphology/lemma_guesser.h"
#include "train/common/string_index.h"

namespace pydfs {

class EndingLearner {
 public:
  // Once for each type. Both words are in lower case.
  void add(std::string_view form, std::string_view lemma, const TagCode& tag);
  void store(Archive& archive);

 private:
  struct Type {
    std::u32string form;
    int rewriting;
  };
  using Distribution = std::vector<std::pair<double, int>>;  // of rewritings, the likeliest first

  void grow(uint32_t key, const std::u32string& ending, const std::vector<const Type*>& types,
            const Distribution& shorter);
  uint32_t place_of(const Distribution& distribution);

  StringIndex rewritings_;
  std::vector<std::u32string> strips_;
  std::deque<Type> types_;
  std::map<uint32_t, std::vector<const Type*>> by_tag_;
  std::map<uint32_t, std::pair<size_t, size_t>> unchanged_;  // types, and all the tag's types
  std::map<std::vector<int32_t>, uint32_t> places_;
  std::vector<int32_t> choices_;
  std::multimap<size_t, std::pair<uint32_t, uint32_t>, std::greater<>> endings_;  // by their types
};

}  // namespace pydfs
