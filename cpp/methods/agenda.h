// Eisner's items, built best first instead of all at once.
#pragma once

#include <vector>

#include "decode/graph.h"

namespace pydfs {

// The words from `head` to `end`, all under `head`. An incomplete span is the arc to `end`, which
// has its children on the near side only.
struct SpanItem {
  int head, end;
  bool complete;
  int split;      // where its two parts meet: the end of the part that has `head`
  double regret;  // how far its arcs fall short of each word's best

  int width() const { return std::abs(end - head); }
};

// The items that have left an agenda. The order in which they leave is the caller's choice.
class AgendaChart {
 public:
  // Both leave in `fresh` the items that can now be built, and beat every earlier way to do so.
  void start(const Graph<double>& graph, bool single_root);
  void fill(const SpanItem& item);
  const std::vector<SpanItem>& fresh() const { return fresh_; }

  bool is_filled(const SpanItem& item) const {
    return cells_[place(item.head, item.end, item.complete)].filled;
  }
  double arc_regret(int head, int modifier) const { return links_[pair(head, modifier)].regret; }
  bool has_tree() const { return cells_[place(0, words_, true)].filled; }
  // Sets `tree[m]` to the arc of each word m.
  void trace(std::vector<int>& tree) const;

 private:
  struct Cell {
    double regret = std::numeric_limits<double>::infinity();
    int split = 0;
    bool filled = false;
  };
  struct Link {
    double regret = std::numeric_limits<double>::infinity();
    int arc = kNoArc;
  };
  // The filled spans that touch a word, by the side on which they lie from their heads.
  struct Touching {
    std::vector<int> ends_from[2], heads_ending[2], heads_linking[2];
  };

  size_t pair(int head, int end) const { return size_t(head) * (words_ + 1) + end; }
  size_t place(int head, int end, bool complete) const { return 2 * pair(head, end) + complete; }
  double regret(int head, int end, bool complete) const {
    return cells_[place(head, end, complete)].regret;
  }
  void add_complete(int head, int end, bool rightward);
  void link(int head, int modifier, int split, double inside);
  void finish(int head, int modifier, int end);
  void offer(const SpanItem& item);

  int words_ = 0;
  bool single_root_ = true;
  std::vector<Cell> cells_;
  std::vector<Link> links_;
  std::vector<Touching> touching_;
  std::vector<SpanItem> fresh_;
};

// Uniform-cost search by regret, which finds a tree as good as Eisner's.
class Agenda {
 public:
  bool decode(const Graph<double>& graph, bool single_root, std::vector<int>& tree);

 private:
  AgendaChart chart_;
  std::vector<SpanItem> heap_;
};

}  // namespace pydfs
