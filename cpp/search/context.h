// Shows a match in the context of its sentence.
#pragma once

#include "formats/string_writer.h"
#include "search/matcher.h"

namespace pydfs::search {

// Holds the tokens of one sentence, to write each of its matches.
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
