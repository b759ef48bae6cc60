// A treebank as the text that it came from.
#pragma once

#include <string>
#include <vector>

#include "formats/tokens.h"
#include "tokenize/segments.h"
#include "train/common/corpus.h"

namespace pydfs {

struct Paragraph {
  // A teacher knows better only where words end, and a segmenter only where they end between
  // letters. An example of a contraction has that one token, and no breaks.
  enum Lesson { kEverything, kWordEnds, kBreaksBetweenLetters, kOneContraction };

  std::string text;
  std::vector<Token> tokens;
  std::vector<Break> breaks;  // after each byte
  size_t words = 0;           // 0 in a second version of the same sentences
  Lesson teaches = kEverything;
};

// Without recorded spacing, each paragraph comes twice: plainly spaced, and as usually written.
std::vector<Paragraph> write_paragraphs(const Sample& sample);
// A line of words with spaces between them. Next to a script that has none, it takes two spaces to
// stand for a space of the text.
Paragraph read_segmented_line(std::string_view line);

struct WritingStyle {
  LetterSplits splits;
  bool spaces_in_tokens;  // whether there are enough for the classifier to learn
  bool splits_initials;   // whether "a.s." is several tokens
  std::string phrases;    // or else those tokens, in lower case, on sorted lines
};
WritingStyle find_style(const std::vector<Paragraph>& paragraphs);

}  // namespace pydfs
