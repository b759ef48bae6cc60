// What decoders read: words count from 1, the root is 0, and arcs that are not listed are
// forbidden.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <limits>
#include <type_traits>
#include <vector>

namespace pydfs {

// Below the score of any tree. Integer callers keep a tree's total within a quarter of the range.
template <class Score>
constexpr Score kImpossible = std::is_integral_v<Score> ? std::numeric_limits<Score>::min() / 2 + 1
                                                        : -std::numeric_limits<Score>::infinity();

template <class Score>
constexpr bool is_possible(Score score) {
  return score > kImpossible<Score> / 2;
}

// Keeps a sum that includes an impossible score from overflowing or drifting back.
template <class Score>
constexpr Score settled(Score sum) {
  return is_possible(sum) ? sum : kImpossible<Score>;
}

constexpr int kNoArc = -1;

template <class Score>
struct Graph {
  struct Arc {
    int head, modifier;
    Score score;
  };
  // What an arc adds when `inner`, an arc of the same head, is the next one towards that head.
  struct Sibling {
    int inner;  // kNoArc for the head's first child on that side
    Score score;
  };

  int words = 0;
  std::vector<Arc> arcs;  // ordered by modifier
  // Second order only: arc a may follow just those in [first_sibling[a], first_sibling[a + 1]).
  std::vector<Sibling> siblings;
  std::vector<int> first_sibling;

  void reset(int word_count) {
    words = word_count;
    arcs.clear();
    siblings.clear();
    first_sibling.clear();
  }
  bool second_order() const { return !first_sibling.empty(); }
  int size() const { return static_cast<int>(arcs.size()); }
};

// The arcs of a graph listed by head, each head's in the order of their modifiers.
class ArcsByHead {
 public:
  template <class Score>
  void index(const Graph<Score>& graph) {
    first_.assign(graph.words + 3, 0);
    for (const auto& arc : graph.arcs) ++first_[arc.head + 2];
    for (size_t head = 1; head < first_.size(); ++head) first_[head] += first_[head - 1];
    arcs_.resize(graph.arcs.size());
    for (int arc = 0; arc < graph.size(); ++arc) arcs_[first_[graph.arcs[arc].head + 1]++] = arc;
  }
  const int* begin(int head) const { return arcs_.data() + first_[head]; }
  const int* end(int head) const { return arcs_.data() + first_[head + 1]; }
  template <class Score>
  const int* first_rightward(const Graph<Score>& graph, int head) const {
    return std::find_if(begin(head), end(head),
                        [&](int arc) { return graph.arcs[arc].modifier > head; });
  }

 private:
  std::vector<int> first_, arcs_;
};

}  // namespace pydfs
