#pragma once

#include <vector>

#include "cascade/arcs.h"
#include "decode/chu_liu_edmonds.h"
#include "decode/eisner.h"
#include "decode/hill_climb.h"
#include "decode/settled_leaves.h"
#include "decode/tree_check.h"

namespace pydfs {

// A sentence's arcs that are still in play, as a decoder reads them.
struct SentenceGraph {
  Extent sentence;
  Graph<int32_t> graph;
  std::vector<int> arc_of;  // the ID of each
};

// Finds the best tree among a sentence's arcs. If pruning left none, dropped arcs come back.
class TreeSearch {
 public:
  // For most sentences the best heads already form a tree, and no search is needed.
  bool best_heads_are_tree(const Arcs& arcs, Extent sentence, TreeStyle style);
  // Takes those as the tree found.
  void take_best_heads(const Arcs& arcs, Extent sentence);
  enum Source { kSurvivors, kRestored };  // of the arcs that the tree was found among
  Source first_order(const Arcs& arcs, Extent sentence, TreeStyle style);

  // Second order comes in two steps, with the siblings of `choices` scored in between. Each makes
  // its tree the best arcs. The first returns false if there is nothing to choose.
  bool prepare_second_order(Arcs& arcs, Extent sentence, TreeStyle style, SentenceGraph& choices);
  void second_order(const SentenceGraph& choices, TreeStyle style, Arcs& arcs);

  // Makes each arc of the tree found its word's best.
  void make_best(Arcs& arcs, Extent sentence) const {
    for (int word = 1; word <= sentence.words; ++word)
      arcs.set_best(sentence.root + word, tree_[word]);
  }
  // Each word's arc and head, with the words counted from 1.
  Span<const int> tree() const { return tree_; }
  Span<const int> heads() const { return heads_; }

 private:
  bool decode(TreeStyle style);

  TreeCheck is_tree_;
  SettledLeaves<int32_t> leaves_;
  Eisner<int32_t> eisner_;
  ChuLiuEdmonds<int32_t> chu_liu_edmonds_;
  HillClimb<int32_t> hill_climb_;
  Graph<int32_t> graph_;
  std::vector<int> arc_of_, graph_tree_, tree_, heads_;
};

}  // namespace pydfs
