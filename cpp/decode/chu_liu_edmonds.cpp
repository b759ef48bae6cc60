#include "decode/chu_liu_edmonds.h"

#include <algorithm>

namespace pydfs {

template <class Score>
bool ChuLiuEdmonds<Score>::decode(const Graph<Score>& graph, bool single_root,
                                  std::vector<int>& tree) {
  graph_ = &graph;
  const auto acceptable = [&] {
    const auto from_root = [&](int arc) { return graph.arcs[arc].head == 0; };
    return !single_root || std::count_if(tree.begin() + 1, tree.end(), from_root) <= 1;
  };
  if (!solve(false, tree)) return false;
  // Taking root arcs only as a last resort is an infinite penalty on each, so it finds the best
  // of the trees with the fewest roots. It contracts far more, hence the free attempt first.
  return acceptable() || (solve(true, tree) && acceptable());
}

template <class Score>
bool ChuLiuEdmonds<Score>::solve(bool root_last, std::vector<int>& tree) {
  const int words = graph_->words;
  nodes_.clear();
  incoming_.resize(graph_->arcs.size());
  for (int word = 0, arc = 0; word <= words; ++word) {
    const int first = arc;
    for (; arc < graph_->size() && graph_->arcs[arc].modifier == word; ++arc) {
      incoming_[arc] = {arc, graph_->arcs[arc].score};
    }
    nodes_.push_back({first, arc, word, -1, 0, -1, {kNoArc, 0}});
  }
  nodes_[0].walk = -1;
  for (int word = 1; word <= words; ++word) {
    for (int node = outermost(word); nodes_[node].walk == 0;) {
      nodes_[node].walk = word;
      if (!choose(node, root_last)) return false;
      node = source(nodes_[node].chosen);
      if (nodes_[node].walk == word) node = contract(node);
    }
  }
  expand(tree);
  return true;
}

template <class Score>
int ChuLiuEdmonds<Score>::outermost(int node) {
  while (nodes_[node].merged_into != node) {
    int& link = nodes_[node].merged_into;
    node = link = nodes_[link].merged_into;
  }
  return node;
}

template <class Score>
bool ChuLiuEdmonds<Score>::choose(int node, bool root_last) {
  Node& target = nodes_[node];
  if (target.first == target.last) return false;
  const auto penalised = [&](const Incoming& in) {
    return root_last && graph_->arcs[in.arc].head == 0;
  };
  target.chosen = *std::max_element(
      incoming_.begin() + target.first, incoming_.begin() + target.last, [&](auto& a, auto& b) {
        return penalised(a) == penalised(b) ? a.gain < b.gain : penalised(a);
      });
  return true;
}

template <class Score>
int ChuLiuEdmonds<Score>::contract(int member) {
  members_.clear();
  do {
    members_.push_back(member);
    member = source(nodes_[member].chosen);
  } while (member != members_.front());

  const int cycle = static_cast<int>(nodes_.size());
  const int first = static_cast<int>(incoming_.size());
  nodes_.push_back({first, first, cycle, -1, 0, -1, {kNoArc, 0}});
  for (int node : members_) nodes_[node].merged_into = nodes_[node].cycle = cycle;
  for (int node : members_) {
    for (int at = nodes_[node].first; at < nodes_[node].last; ++at) {
      const Incoming in{incoming_[at].arc, incoming_[at].gain - nodes_[node].chosen.gain};
      const int from = source(in);
      if (from == cycle) continue;
      int& slot = nodes_[from].slot;
      if (slot < first) {
        slot = nodes_[cycle].last++;
        incoming_.push_back(in);
      } else if (in.gain > incoming_[slot].gain) {
        incoming_[slot] = in;
      }
    }
  }
  return cycle;
}

// From the outside in, a node's arc replaces the choice of each node around the word it enters.
template <class Score>
void ChuLiuEdmonds<Score>::expand(std::vector<int>& tree) {
  entry_.assign(nodes_.size(), kNoArc);
  for (int node = static_cast<int>(nodes_.size()) - 1; node > 0; --node) {
    if (entry_[node] != kNoArc) continue;
    const int arc = entry_[node] = nodes_[node].chosen.arc;
    for (int inner = graph_->arcs[arc].modifier; inner != node; inner = nodes_[inner].cycle) {
      entry_[inner] = arc;
    }
  }
  tree.assign(entry_.begin(), entry_.begin() + graph_->words + 1);
}

template class ChuLiuEdmonds<int32_t>;
template class ChuLiuEdmonds<double>;

}  // namespace pydfs
