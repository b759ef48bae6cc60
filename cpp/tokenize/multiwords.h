// Tokens that hold several words, such as "don't" and French "au".
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "morphology/edit_rules.h"
#include "morphology/word_facts.h"

namespace pydfs {

class MultiwordModel {
 public:
  // Throws ModelError.
  explicit MultiwordModel(const Archive& archive);

  bool empty() const { return rules_.empty(); }
  // Sets `words` to those of a multiword token, with tabs between them; false for other tokens.
  bool expand(std::string_view token, std::string& words) const;
  // A token is ambiguous if only its context tells whether it is one word, as with French "des".
  bool has_ambiguous_tokens() const { return !ambiguous_.empty(); }
  bool is_ambiguous(std::string_view token) const {
    return (ambiguous_sizes_[token.back() & 31] >> token.size() % 32 & 1) && is_listed(token);
  }

 private:
  bool is_listed(std::string_view token) const;
  bool apply_rules(std::string_view token, std::string& words) const;
  bool is_plausible(const WordCode& token, std::string_view first_word) const;

  EditRules rules_;
  Vocabulary vocabulary_;
  std::vector<std::string_view> ambiguous_;
  std::array<uint32_t, 32> ambiguous_sizes_{};  // a bit for each, by the last byte in either case
};

}  // namespace pydfs
