// A pattern that is ready to run.
#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "search/pattern.h"

namespace pydfs::search {

// Returns whether each string matches the expression with that index. Any thread may call it.
using MatchStrings = std::function<std::vector<bool>(int, const std::vector<std::string_view>&)>;

// The result of each of a pattern's tests for each word of some sentences.
class TestResults {
 public:
  TestResults(size_t tests, Span<const Sentence> sentences)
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

// Threads may share a query. It caches the results of `match_strings`, which is slow.
class Query {
 public:
  Query(Pattern pattern, MatchStrings match_strings);

  const Pattern& pattern() const { return pattern_; }
  // The sentences must be consecutive in the document.
  TestResults test_words(const Document& document, Span<const Sentence> sentences) const;

 private:
  std::vector<bool> match_values(const Test& test,
                                 const std::vector<std::string_view>& values) const;
  void test_expression(const Test& test, const Document& document, Span<const Sentence> sentences,
                       Span<uint8_t> out) const;

  const Pattern pattern_;
  const MatchStrings match_strings_;
  // Each slot holds the fingerprint of a string, with its result in the lowest bit.
  mutable std::vector<std::atomic<uint64_t>> cache_;
};

}  // namespace pydfs::search
