// Tokens that hold several words, such as "don't" and French "au".
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "features/normalizer.h"
#include "morphology/edit_rules.h"
#include "morphology/word_facts.h"
#include "tokenize/clitics.h"
#include "tokenize/proclitics.h"
#include "tokenize/word_list.h"

namespace pydfs {

class MultiwordModel {
 public:
  // Throws ModelError.
  explicit MultiwordModel(const Archive& archive);

  bool empty() const { return rules_.empty() && clitics_.rules().empty() && !proclitics_; }
  const CliticModel& clitics() const { return clitics_; }
  // Sets `words` to those of a multiword token, with tabs between them; false for other tokens.
  bool expand(std::string_view token, std::string& words) const {
    return expand(token, find_proclitics(token), words);
  }
  // The same in two steps, for a caller that caches the first. It returns 0 if there are none.
  size_t find_proclitics(std::string_view token) const;
  bool expand(std::string_view token, size_t proclitics, std::string& words) const;
  // A token is ambiguous if only its context tells whether it is one word, as with French "des".
  bool has_ambiguous_tokens() const { return !ambiguous_.empty(); }
  bool is_ambiguous(std::string_view token) const {
    return ambiguous_.may_start_with(token) && ambiguous_.has(token);
  }

 private:
  bool apply_rules(std::string_view token, size_t proclitics, std::string& words) const;
  bool split_normal_form(std::string_view normal, std::string& words) const;
  bool is_plausible(const WordCode& token, std::string_view first_word) const;

  Normalizer normalizer_;
  EditRules rules_;
  CliticModel clitics_;
  std::optional<ProcliticModel> proclitics_;
  Vocabulary vocabulary_;
  WordList ambiguous_;
};

}  // namespace pydfs
