#pragma once

#include "cascade/parser.h"
#include "sparse/sparse_scorer.h"

namespace pydfs {

// Finds the heads of one encoded sentence at a time, so that its positions are its IDs.
class SentenceParser {
 public:
  explicit SentenceParser(SparseScorer& scorer)
      : scorer_(scorer), parser_(scorer.model(), scorer) {}

  void find_heads(Span<const WordCode> words, const Thresholds& thresholds,
                  Observer* observer = nullptr) {
    const Request request{0, static_cast<int>(words.size())};
    scorer_.use_codes(words);
    parser_.parse({&request, 1}, thresholds, Parser::kHeads, observer);
  }

 private:
  SparseScorer& scorer_;
  Parser parser_;
};

}  // namespace pydfs
