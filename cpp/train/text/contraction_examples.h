// Examples of when a token such as French "des" is a contraction, made from raw text. Other words
// are never in doubt: "une" stands where "des" is one word, and "de la" where it is two.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "train/text/paragraphs.h"
#include "train/text/tokenizer_rules.h"

namespace pydfs {

class ContractionExamples {
 public:
  explicit ContractionExamples(const TokenizerRules& rules);

  void add_raw_text(std::string_view text, Span<const Token> tokens);
  // Each teaches one token. Its readings are about as common as they are in the `treebank`.
  std::vector<Paragraph> paragraphs(const std::vector<Paragraph>& treebank) const;

 private:
  struct StandIn {
    std::vector<std::string> tokens;
    std::string contraction;
    bool one_word;
  };

  std::vector<StandIn> stand_ins_;
  // By contraction, and then by whether it is one word.
  std::map<std::string, std::array<std::vector<Paragraph>, 2>> examples_;
};

}  // namespace pydfs
