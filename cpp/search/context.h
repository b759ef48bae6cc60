// A match among the words around it, for people to read.
#pragma once

#include "formats/string_writer.h"
#include "search/matcher.h"

namespace pydfs::search {

// Spells out one sentence, any number of times.
class Context {
 public:
  static constexpr int kReach = 20;  // tokens shown on each side of a matched one

  void load(const Document& document, const Sentence& sentence);
  // The matched words are in square brackets.
  void write(Match match, StringWriter& writer);

 private:
  struct Token {
    std::string_view form;
    bool space_after;
  };

  std::vector<Token> tokens_;
  std::vector<int> token_of_, marked_;
};

}  // namespace pydfs::search
