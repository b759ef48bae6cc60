// Shows a match in the context of its sentence.
#pragma once

#include <array>
#include <string>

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
  // Returns the left context, the text from the first matched word to the last, and the right.
  std::array<std::string, 3> concordance(Match match) const;

 private:
  struct Token {
    std::string_view form;
    bool space_after;
  };

  std::string text_of(int first, int end) const;

  std::vector<Token> tokens_;
  std::vector<int> token_of_, marked_;
};

}  // namespace pydfs::search
