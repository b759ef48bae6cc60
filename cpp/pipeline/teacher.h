// What refining asks of a slower and more accurate model. The core has none; Python supplies one.
#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <string_view>
#include <vector>

#include "base/span.h"

namespace pydfs {

// A row for each word and a column for each of its choices, in nats.
struct ScoreMatrix {
  static constexpr float kRuledOut = -std::numeric_limits<float>::infinity();

  void reset(size_t word_count, size_t choice_count) {
    words = word_count, choices = choice_count;
    values.assign(words * choices, kRuledOut);
  }
  // Words count from 1.
  Span<float> row(int word) { return {&values[(word - 1) * choices], choices}; }

  size_t words = 0, choices = 0;
  std::vector<float> values;
};

// The teacher's scores for one sentence.
class Opinion {
 public:
  // Tags, entity tags and labels are numbered as the fast model numbers them, and heads from 0.
  enum Kind { kCoarseTags, kFullTags, kEntityTags, kHeads, kLabels };

  virtual ~Opinion() = default;
  // Replaces the fast model's scores by the two models' joint log-probabilities, which are finite.
  // For labels, `heads` has each word's head, starting with the first word's.
  virtual void combine(Kind kind, ScoreMatrix& scores, Span<const int> heads = {}) = 0;
};

class Teacher {
 public:
  struct Candidate {
    std::vector<std::string_view> forms;
    double expected_errors;  // how many of these words the fast model expects to have got wrong
  };
  using UseOpinion = std::function<void(size_t candidate, Opinion&)>;

  virtual ~Teacher() = default;
  // Calls `use`, on this thread and in any order, for each candidate that is worth the time.
  virtual void consult(const std::vector<Candidate>& candidates, const UseOpinion& use) const = 0;
};

}  // namespace pydfs
