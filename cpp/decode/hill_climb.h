#pragma once

#include <cstdint>
#include <vector>

#include "decode/graph.h"

namespace pydfs {

// McDonald and Pereira's approximation for second-order trees with crossing arcs: make the best
// change of one word's head, until none gains. Exact search would be NP-hard.
template <class Score>
class HillClimb {
 public:
  void improve(const Graph<Score>& graph, bool single_root, std::vector<int>& tree) {
    by_head_.index(graph);
    worth_.resize(graph.arcs.size());
    for (int head = 0; head <= graph.words; ++head) weigh_children(graph, tree, head);
    while (true) {
      int best = kNoArc;
      Score best_gain = kMinGain;
      for (int arc = 0; arc < graph.size(); ++arc) {
        const auto [head, modifier, score] = graph.arcs[arc];
        const Score gain = worth_[arc] - worth_[tree[modifier]];
        if (gain <= best_gain || (single_root && head == 0)) continue;
        int above = head;
        while (above != 0 && above != modifier) above = graph.arcs[tree[above]].head;
        if (above == 0) best = arc, best_gain = gain;
      }
      if (best == kNoArc) return;
      int& current = tree[graph.arcs[best].modifier];
      const int old_head = graph.arcs[current].head;
      current = best;
      weigh_children(graph, tree, old_head);
      weigh_children(graph, tree, graph.arcs[best].head);
    }
  }

 private:
  // Rounding must not pass for a gain, or two equal trees could alternate for ever.
  static constexpr Score kMinGain = static_cast<Score>(1e-9);

  // A pair that the graph does not list is one that no change of head can bring about.
  static Score sibling_score(const Graph<Score>& graph, int arc, int inner) {
    for (int at = graph.first_sibling[arc]; at < graph.first_sibling[arc + 1]; ++at) {
      if (graph.siblings[at].inner == inner) return graph.siblings[at].score;
    }
    return 0;
  }

  // What each arc of `head` would add to the tree, between the children that it has now.
  void weigh_children(const Graph<Score>& graph, const std::vector<int>& tree, int head) {
    const auto weigh_side = [&](auto nearest, auto end) {
      const auto in_tree = [&](int arc) { return tree[graph.arcs[arc].modifier] == arc; };
      int inner = kNoArc;
      for (auto at = nearest, outer = nearest; at != end; ++at) {
        while (outer != end && (outer <= at || !in_tree(*outer))) ++outer;
        Score& worth = worth_[*at] = graph.arcs[*at].score + sibling_score(graph, *at, inner);
        if (outer != end) {
          worth += sibling_score(graph, *outer, *at) - sibling_score(graph, *outer, inner);
        }
        if (in_tree(*at)) inner = *at;
      }
    };
    const int* middle = by_head_.first_rightward(graph, head);
    weigh_side(middle, by_head_.end(head));
    weigh_side(std::make_reverse_iterator(middle),
               std::make_reverse_iterator(by_head_.begin(head)));
  }

  ArcsByHead by_head_;
  std::vector<Score> worth_;
};

}  // namespace pydfs
