#pragma once

#include <numeric>
#include <vector>

#include "base/buffer.h"
#include "cascade/model.h"
#include "decode/crossing_index.h"

namespace pydfs {

// What a batch carries from stage to stage while winners are picked.
struct WinnerState {
  static constexpr int kHistory = 3;
  struct Memory {
    int32_t feature_sum;  // the classifier's weights on the arc's features,
    uint8_t stages;       // in this many stages
    int16_t leads[kHistory];
  };

  Buffer<Memory> memory;           // by arc
  std::vector<int> winning_heads;  // kNoHead until a word's arc, or one from a root, wins
  std::vector<int> tops;           // union-find links along the winners, towards the root
  CrossingIndex crossings;

  void reset(int words, int arcs) {
    memory.assign(arcs, Memory{});
    winning_heads.assign(words + 1, kNoHead);
    tops.resize(words + 1);
    std::iota(tops.begin(), tops.end(), 0);
    crossings.reset(words);
  }

  int top(int word) {
    while (tops[word] != word) word = tops[word] = tops[tops[word]];
    return word;
  }

  // The best tree is found without the projective constraint, so its own arcs may cross a winner.
  void declare_winner(int head, int word, bool from_root, TreeStyle style) {
    if (top(head) == word || (style.projective && crossings.crosses(head, word))) return;
    winning_heads[word] = tops[word] = head;
    if (from_root) winning_heads[head] = word;
    if (style.projective) crossings.add(head, word);
  }
};

}  // namespace pydfs
