// For scripts without spaces: the known words that lie around each letter.
#pragma once

#include <vector>

#include "tokenize/segmented_paragraph.h"

namespace pydfs {

class WordMatches {
 public:
  // The atoms `match`, `pair` and `triple` of a segment.
  using Atoms = std::array<uint32_t, 3>;

  void find(const SegmentedParagraph& paragraph);
  Atoms operator[](int at) const;

 private:
  struct Place {
    bool is_word;
    uint32_t first_letter;  // Its letters in `letters_` end where those of the next place start.
    uint32_t pair, triple;  // the facts of so many letters from here
    uint8_t ending, spanning, starting;  // the longest word that ends here, goes on or starts here
    uint8_t best_length;  // of the last word on the cheapest path to the end of this letter
    int32_t best_cost;
    uint8_t on_best_path;  // the length of its word that ends here
  };
  std::vector<Place> places_;
  std::vector<uint32_t> letters_;
};

}  // namespace pydfs
