#pragma once

#include <vector>

#include "base/span.h"
#include "decode/graph.h"

namespace pydfs {

// Removes from a projective decoder's input the words that need no search: those whose only arc
// comes from a neighbour, and from which no arc goes. Such an arc crosses no other, so it fits any
// tree of the rest. Taking one word out makes new neighbours, so whole phrases go.
template <class Score>
class SettledLeaves {
 public:
  // The first-order graph of the other words, valid until the next call.
  const Graph<Score>& remove_from(const Graph<Score>& graph) {
    words_.assign(graph.words + 1, {});
    for (int arc = 0; arc < graph.size(); ++arc) {
      const auto [head, modifier, score] = graph.arcs[arc];
      Word& word = words_[modifier];
      word.only_head = word.arc == kNoArc && head != 0 ? head : kNoOnlyHead;
      word.arc = arc;
      ++words_[head].arcs_out;
    }
    int* kept = room_for(kept_, graph.words + 1);
    int count = kept[0] = 0;
    const auto peel = [&](int head) {
      const Word& word = words_[kept[count]];
      if (word.only_head != head || word.arcs_out != 0) return false;
      --words_[head].arcs_out, --count;
      return true;
    };
    for (int word = 1; word <= graph.words; ++word) {
      while (peel(word)) continue;
      kept[++count] = word;
      while (count > 1 && peel(kept[count - 1])) continue;
    }

    for (int place = 1; place <= count; ++place) words_[kept[place]].place = place;
    rest_.reset(count);
    arc_of_.clear();
    for (int arc = 0; arc < graph.size(); ++arc) {
      const auto [head, modifier, score] = graph.arcs[arc];
      if (words_[modifier].place == 0) continue;
      rest_.arcs.push_back({words_[head].place, words_[modifier].place, score});
      arc_of_.push_back(arc);
    }
    return rest_;
  }

  // Turns a tree of the rest, as each word's arc, into one of the whole graph.
  void put_back(std::vector<int>& tree) const {
    tree.resize(words_.size());
    for (size_t word = words_.size() - 1; word > 0; --word) {
      const int place = words_[word].place;
      tree[word] = place == 0 ? words_[word].arc : arc_of_[tree[place]];
    }
  }

 private:
  static constexpr int kNoOnlyHead = -1;
  struct Word {
    int arc = kNoArc, only_head = kNoOnlyHead, arcs_out = 0;
    int place = 0;  // among the rest; 0 for the root, and for a word that is taken out
  };

  std::vector<Word> words_;
  std::vector<int> kept_, arc_of_;
  Graph<Score> rest_;
};

}  // namespace pydfs
