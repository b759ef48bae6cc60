// A pattern that is ready to run.
#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "search/pattern.h"

namespace pydfs::search {

// Whether each string fits the pattern's expression with that number. Any thread may call it.
using Decide = std::function<std::vector<bool>(int, const std::vector<std::string_view>&)>;

// The result of each of a pattern's tests for each word of some sentences.
class Verdicts {
 public:
  Verdicts(size_t tests, Span<const Sentence> sentences)
      : first_word_(sentences[0].first_word),
        words_(sentences.end()[-1].end_word() - first_word_),
        values_(tests * words_) {}

  bool operator()(int test, size_t word) const {
    return values_[test * words_ + word - first_word_];
  }
  Span<uint8_t> of(int test) { return {values_.data() + test * words_, words_}; }

 private:
  size_t first_word_, words_;
  std::vector<uint8_t> values_;
};

// Threads may share one. It remembers which strings fit, so `decide` hears of few of them twice.
class Query {
 public:
  Query(Pattern pattern, Decide decide);

  const Pattern& pattern() const { return pattern_; }
  // For one or more sentences that follow each other in the document.
  Verdicts test_words(const Document& document, Span<const Sentence> sentences) const;

 private:
  void test_expression(const Test& test, const Document& document, Span<const Sentence> sentences,
                       Span<uint8_t> out) const;

  const Pattern pattern_;
  const Decide decide_;
  // The fingerprints of strings, with the answer in the lowest bit.
  mutable std::vector<std::atomic<uint64_t>> answers_;
};

}  // namespace pydfs::search
