#pragma once

#include <vector>

#include "base/span.h"

namespace pydfs {

// Tells in linear time whether each word's best head already makes a tree, in which case no decoder
// need run.
class TreeCheck {
 public:
  // `heads[0]` is unused.
  bool operator()(Span<const int> heads, bool projective, bool single_root) {
    const int words = static_cast<int>(heads.size()) - 1;
    missing_children_.assign(words + 1, 0);
    for (int word = 1; word <= words; ++word) ++missing_children_[heads[word]];
    if (single_root && missing_children_[0] > 1) return false;
    return projective ? reduces_to_root(heads, words) : peels_to_root(heads, words);
  }

 private:
  // A projective tree is one that shift-reduce parsing can build.
  bool reduces_to_root(Span<const int> heads, int words) {
    int* stack = room_for(stack_, words + 1);
    int depth = 0;
    stack[0] = 0;
    for (int word = 1; word <= words; ++word) {
      for (; depth > 0 && heads[stack[depth]] == word; --depth) {
        if (missing_children_[stack[depth]] != 0) return false;
        --missing_children_[word];
      }
      stack[++depth] = word;
      for (; depth > 0 && missing_children_[stack[depth]] == 0 &&
             heads[stack[depth]] == stack[depth - 1];
           --depth) {
        --missing_children_[stack[depth - 1]];
      }
    }
    return depth == 0;
  }

  // Removing leaves again and again leaves just the cycles.
  bool peels_to_root(Span<const int> heads, int words) {
    int peeled = 0;
    for (int word = 1; word <= words; ++word) {
      for (int leaf = word; leaf != 0 && missing_children_[leaf] == 0; ++peeled) {
        missing_children_[leaf] = -1;
        --missing_children_[leaf = heads[leaf]];
      }
    }
    return peeled == words;
  }

  std::vector<int> missing_children_, stack_;
};

}  // namespace pydfs
