// A treebank as the text that it came from.
#pragma once

#include <string>
#include <vector>

#include "formats/tokens.h"
#include "tokenize/segments.h"
#include "train/common/corpus.h"

namespace pydfs {

struct Paragraph {
  std::string text;
  std::vector<Token> tokens;
  std::vector<Break> breaks;  // after each byte
  size_t words = 0;           // 0 in a second version of the same sentences
};

// Without recorded spacing, each paragraph comes twice: plainly spaced, and as usually written.
std::vector<Paragraph> write_paragraphs(const Sample& sample);

struct WritingStyle {
  LetterSplits splits;
  bool spaces_in_tokens;
};
WritingStyle find_style(const std::vector<Paragraph>& paragraphs);

}  // namespace pydfs
