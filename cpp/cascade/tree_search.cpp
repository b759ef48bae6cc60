#include "cascade/tree_search.h"

#include <stdexcept>

namespace pydfs {

bool TreeSearch::best_heads_are_tree(const Arcs& arcs, Extent sentence, TreeStyle style) {
  heads_.resize(sentence.words + 1);
  const int* best = arcs.best_heads().data() + sentence.root;
  for (int word = 1; word <= sentence.words; ++word) heads_[word] = best[word] - sentence.root;
  return is_tree_(heads_, style.projective, style.single_root);
}

void TreeSearch::take_best_heads(const Arcs& arcs, Extent sentence) {
  tree_.resize(sentence.words + 1);
  for (int word = 1; word <= sentence.words; ++word) tree_[word] = arcs.best(sentence.root + word);
}

TreeSearch::Source TreeSearch::first_order(const Arcs& arcs, Extent sentence, TreeStyle style) {
  arcs.to_graph(sentence, graph_, arc_of_);
  if (decode(style)) return kSurvivors;
  // Near misses are few and nearly always enough; all arcs together always hold a tree.
  for (int32_t floor : {-8 * kScoreUnit, -kMaxLead}) {
    arcs.to_graph(sentence, [&](int, int arc) { return arcs.lead(arc) >= floor; }, graph_, arc_of_);
    if (decode(style)) return kRestored;
  }
  // Given arcs may rule out every projective tree.
  if (!decode({false, style.single_root})) {
    throw std::invalid_argument("the given heads are not part of any tree");
  }
  return kRestored;
}

bool TreeSearch::decode(TreeStyle style) {
  const bool found =
      style.projective ? eisner_.decode(leaves_.remove_from(graph_), style.single_root, graph_tree_)
                       : chu_liu_edmonds_.decode(graph_, style.single_root, graph_tree_);
  if (!found) return false;
  if (style.projective) leaves_.put_back(graph_tree_);
  tree_.resize(graph_.words + 1);
  heads_.resize(graph_.words + 1);
  for (int word = 1; word <= graph_.words; ++word) {
    tree_[word] = arc_of_[graph_tree_[word]];
    heads_[word] = graph_.arcs[graph_tree_[word]].head;
  }
  return true;
}

bool TreeSearch::prepare_second_order(Arcs& arcs, Extent sentence, TreeStyle style,
                                      SentenceGraph& choices) {
  const TreeStyle projective{true, style.single_root};
  choices.sentence = sentence;
  if (best_heads_are_tree(arcs, sentence, projective)) {
    arcs.to_graph(sentence, choices.graph, choices.arc_of);
  } else {
    if (first_order(arcs, sentence, projective) == kSurvivors) {
      choices.graph = graph_, choices.arc_of = arc_of_;
    } else {
      const auto in_tree = [&](int word, int arc) { return tree_[word - sentence.root] == arc; };
      arcs.to_graph(sentence, in_tree, choices.graph, choices.arc_of);
    }
    make_best(arcs, sentence);
  }
  return choices.graph.size() > sentence.words;
}

void TreeSearch::second_order(const SentenceGraph& choices, TreeStyle style, Arcs& arcs) {
  const auto& [sentence, graph, arc_of] = choices;
  const bool projective = eisner_.decode(graph, style.single_root, graph_tree_);
  if (!projective) {
    graph_tree_.resize(graph.words + 1);
    for (int arc = 0; arc < graph.size(); ++arc) {
      const int word = graph.arcs[arc].modifier;
      if (arc_of[arc] == arcs.best(sentence.root + word)) graph_tree_[word] = arc;
    }
  }
  if (!projective || !style.projective) hill_climb_.improve(graph, style.single_root, graph_tree_);
  for (int word = 1; word <= graph.words; ++word) {
    arcs.set_best(sentence.root + word, arc_of[graph_tree_[word]]);
  }
}

}  // namespace pydfs
