#pragma once

#include <vector>

#include "decode/graph.h"

namespace pydfs {

// The best tree, crossing arcs allowed, in O(words^2) by Tarjan's method: follow best incoming
// arcs, contract each cycle into a node with one arc from each other node, then expand.
template <class Score>
class ChuLiuEdmonds {
 public:
  // Sets `tree[m]` to the arc of each word m, or returns false if the graph holds no tree.
  bool decode(const Graph<Score>& graph, bool single_root, std::vector<int>& tree);

 private:
  struct Incoming {
    int arc;
    Score gain;  // of entering the node by this arc, over the arcs of the cycles that it breaks
  };
  struct Node {
    int first, last;  // its range of `incoming_`
    int merged_into;  // union-find link; itself while the node is outermost
    int cycle;        // the node that directly contains it, or -1
    int walk;         // the word whose walk reached it, or 0
    int slot;         // while a cycle is contracted: where the best arc from this node lies
    Incoming chosen;
  };

  bool solve(bool root_last, std::vector<int>& tree);
  int outermost(int node);
  int source(const Incoming& incoming) { return outermost(graph_->arcs[incoming.arc].head); }
  bool choose(int node, bool root_last);
  int contract(int member);
  void expand(std::vector<int>& tree);

  const Graph<Score>* graph_ = nullptr;
  std::vector<Node> nodes_;
  std::vector<Incoming> incoming_;
  std::vector<int> members_, entry_;
};

extern template class ChuLiuEdmonds<int32_t>;
extern template class ChuLiuEdmonds<double>;

}  // namespace pydfs
