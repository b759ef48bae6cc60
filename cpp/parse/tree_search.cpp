#include "parse/tree_search.h"

#include <stdexcept>

namespace pydfs {

void TreeSearch::first_order(const Arcs& arcs, TreeStyle style) {
  if (is_tree_(arcs.best_heads(), style.projective, style.single_root)) {
    heads_.assign(arcs.best_heads().begin(), arcs.best_heads().end());
    tree_.resize(heads_.size());
    for (int word = 1; word <= arcs.words(); ++word) tree_[word] = arcs.best(word);
    return;
  }
  arcs.to_graph(graph_, arc_of_);
  if (decode(arcs, style)) return;
  // Near misses are few and nearly always enough; all arcs together always hold a tree.
  for (int32_t floor : {-8 * kScoreUnit, -kMaxLead}) {
    arcs.to_graph([&](int arc) { return arcs.lead(arc) >= floor; }, graph_, arc_of_);
    if (decode(arcs, style)) return;
  }
  // Given arcs may rule out every projective tree.
  if (!decode(arcs, {false, style.single_root})) {
    throw std::invalid_argument("the given heads are not part of any tree");
  }
}

bool TreeSearch::decode(const Arcs& arcs, TreeStyle style) {
  const bool found = style.projective
                         ? eisner_.decode(graph_, style.single_root, graph_tree_)
                         : chu_liu_edmonds_.decode(graph_, style.single_root, graph_tree_);
  if (found) take_graph_tree(arcs);
  return found;
}

void TreeSearch::take_graph_tree(const Arcs& arcs) {
  tree_.resize(arcs.words() + 1);
  heads_.resize(arcs.words() + 1);
  for (int word = 1; word <= arcs.words(); ++word) {
    tree_[word] = arc_of_[graph_tree_[word]];
    heads_[word] = graph_.arcs[graph_tree_[word]].head;
  }
}

bool TreeSearch::prepare_second_order(const Arcs& arcs, TreeStyle style) {
  first_order(arcs, {true, style.single_root});
  const auto in_tree = [&](int arc) { return tree_[arcs.all()[arc].modifier()] == arc; };
  arcs.to_graph(in_tree, graph_, arc_of_);
  return graph_.size() > arcs.words();
}

void TreeSearch::second_order(const Arcs& arcs, TreeStyle style) {
  const bool projective = eisner_.decode(graph_, style.single_root, graph_tree_);
  if (!projective) {
    graph_tree_.resize(arcs.words() + 1);
    for (int arc = 0; arc < graph_.size(); ++arc) {
      const int word = graph_.arcs[arc].modifier;
      if (arc_of_[arc] == tree_[word]) graph_tree_[word] = arc;
    }
  }
  if (!projective || !style.projective) hill_climb_.improve(graph_, style.single_root, graph_tree_);
  take_graph_tree(arcs);
}

}  // namespace pydfs
