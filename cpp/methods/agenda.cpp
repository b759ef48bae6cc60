#include "methods/agenda.h"

#include <tuple>

namespace pydfs {

void AgendaChart::start(const Graph<double>& graph, bool single_root) {
  words_ = graph.words, single_root_ = single_root;
  const size_t pairs = pair(words_, words_) + 1;
  cells_.assign(2 * pairs, {});
  links_.assign(pairs, {});
  touching_.assign(words_ + 1, {});
  fresh_.clear();
  std::vector<double> best(words_ + 1, kImpossible<double>);
  for (const auto& arc : graph.arcs) best[arc.modifier] = std::max(best[arc.modifier], arc.score);
  for (int number = 0; number < graph.size(); ++number) {
    const auto& arc = graph.arcs[number];
    links_[pair(arc.head, arc.modifier)] = {best[arc.modifier] - arc.score, number};
  }
  for (int word = 0; word <= words_; ++word) {
    cells_[place(word, word, true)] = {0, word, true};
    if (word > 0) add_complete(word, word, false);
    add_complete(word, word, true);
  }
}

void AgendaChart::fill(const SpanItem& item) {
  fresh_.clear();
  cells_[place(item.head, item.end, item.complete)] = {item.regret, item.split, true};
  const bool rightward = item.head < item.end;
  if (item.complete) return add_complete(item.head, item.end, rightward);
  touching_[item.end].heads_linking[rightward].push_back(item.head);
  for (const int end : touching_[item.end].ends_from[rightward]) finish(item.head, item.end, end);
}

void AgendaChart::add_complete(int head, int end, bool rightward) {
  touching_[head].ends_from[rightward].push_back(end);
  touching_[end].heads_ending[rightward].push_back(head);
  for (const int above : touching_[head].heads_linking[rightward]) finish(above, head, end);
  const int next = end + (rightward ? 1 : -1);
  if (next > words_) return;
  for (const int other : touching_[next].heads_ending[!rightward]) {
    const double inside = regret(head, end, true) + regret(other, next, true);
    link(head, other, end, inside);
    link(other, head, next, inside);
  }
}

void AgendaChart::link(int head, int modifier, int split, double inside) {
  offer({head, modifier, false, split, inside + links_[pair(head, modifier)].regret});
}

void AgendaChart::finish(int head, int modifier, int end) {
  if (head == 0 && single_root_ && end != words_) return;
  offer({head, end, true, modifier, regret(head, modifier, false) + regret(modifier, end, true)});
}

void AgendaChart::offer(const SpanItem& item) {
  Cell& cell = cells_[place(item.head, item.end, item.complete)];
  if (cell.filled || !(item.regret < cell.regret)) return;
  cell.regret = item.regret;
  fresh_.push_back(item);
}

void AgendaChart::trace(std::vector<int>& tree) const {
  tree.assign(words_ + 1, kNoArc);
  std::vector<std::pair<int, int>> open{{0, words_}};  // complete spans
  while (!open.empty()) {
    const auto [head, end] = open.back();
    open.pop_back();
    if (head == end) continue;
    const int modifier = cells_[place(head, end, true)].split;
    const int split = cells_[place(head, modifier, false)].split;
    tree[modifier] = links_[pair(head, modifier)].arc;
    const int beyond = split + (head < modifier ? 1 : -1);
    open.insert(open.end(), {{modifier, end}, {head, split}, {modifier, beyond}});
  }
}

bool Agenda::decode(const Graph<double>& graph, bool single_root, std::vector<int>& tree) {
  // Of two items that are as good, the wider is nearer to a tree.
  const auto is_later = [](const SpanItem& a, const SpanItem& b) {
    return std::tuple(a.regret, b.width()) > std::tuple(b.regret, a.width());
  };
  heap_.clear();
  for (chart_.start(graph, single_root); !chart_.has_tree();) {
    for (const SpanItem& item : chart_.fresh()) {
      heap_.push_back(item);
      std::push_heap(heap_.begin(), heap_.end(), is_later);
    }
    SpanItem next;
    do {
      if (heap_.empty()) return false;
      std::pop_heap(heap_.begin(), heap_.end(), is_later);
      next = heap_.back();
      heap_.pop_back();
    } while (chart_.is_filled(next));
    chart_.fill(next);
  }
  chart_.trace(tree);
  return true;
}

}  // namespace pydfs
