// What a language's file tells the tokenizer. docs/tokenizer.md describes each field.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/archive.h"

namespace pydfs {

// Forms, each with its lemma and UPOS.
using Lexicon = std::vector<std::tuple<std::string, std::string, std::string>>;

struct TokenizerRules {
  // Those that the model stores as they are: `normalization.*`, `multiwords.clitics` and
  // `tokenizer.sentence_endings`.
  Archive arrays;
  // Each is without its last full stop.
  std::vector<std::string> titles, abbreviations, before_numbers;
  // From a lower-case token to its words, with tabs between them.
  std::map<std::string, std::string> contractions;
  // For a contraction that may also be one word: other words and phrases that stand where it is
  // one word, and others that stand where it is several.
  std::map<std::string, std::pair<std::vector<std::string>, std::vector<std::string>>> ambiguous;
  // The endings of verb forms that take clitics, each with its spelling before a clitic.
  using Spellings = std::vector<std::pair<std::string, std::string>>;
  Spellings hosts, common_hosts, accented_hosts;
  std::vector<std::string> inflections;
};

}  // namespace pydfs
