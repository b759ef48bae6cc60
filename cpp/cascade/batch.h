#pragma once

#include <vector>

#include "cascade/arcs.h"
#include "cascade/winner_state.h"

namespace pydfs {

// Some words to find a tree for, by their numbers in the document that the scorer has read.
struct Request {
  static constexpr size_t kNoWord = ~size_t{0};

  size_t first_word;
  int words;                   // with the borrowed one; from 1 to kMaxWholeWords
  size_t sentence = 0;         // that they are in
  Span<const int> given = {};  // heads to keep, from entry 1, which must be valid; or empty
  size_t borrowed = kNoWord;   // a word that is parsed already, and is put in front of them

  int own_start() const { return borrowed != kNoWord; }
};

// Sentences that lie end to end: enough for long loops, and few enough for a near cache. Each
// word has a position, and so has each sentence's root.
struct Batch {
  size_t number;  // in its round
  Span<const Request> requests;
  std::vector<Extent> sentences;
  Arcs arcs;
  WinnerState winners;
  std::vector<int16_t> labels;  // by position

  int last_word() const { return sentences.back().last(); }
  // With each word's number in the document and its position.
  template <class Visit>
  void for_each_own_word(Visit visit) const {
    for (size_t number = 0; number < sentences.size(); ++number) {
      const Request& request = requests[number];
      for (int at = request.own_start(); at < request.words; ++at)
        visit(request.first_word + at - request.own_start(), sentences[number].root + 1 + at);
    }
  }
  // A sentence with given heads has a batch of its own.
  Span<const int> given() const { return requests[0].given; }
};

}  // namespace pydfs
