#include "decode/eisner.h"

#include <algorithm>

#include "base/simd.h"
#include "base/span.h"

namespace pydfs {
namespace {

template <class Score>
constexpr Score kUnknown = std::numeric_limits<Score>::max();

template <class Score>
void raise(Score& target, Score score) {
  target = target < score ? score : target;
}

}  // namespace

template <class Score>
bool Eisner<Score>::decode(const Graph<Score>& graph, bool single_root, std::vector<int>& tree) {
  graph_ = &graph;
  single_root_ = single_root;
  width_ = graph.words + 1;
  by_head_.index(graph);
  vectorised([&] { fill_chart(); });
  if (!is_possible(complete(0, graph.words))) return false;
  trace(tree);
  return true;
}

// The best way to share the words from `left` to `right` between those two heads.
template <class Score>
Score Eisner<Score>::join(int left, int right) {
  const Vector *from_left = rightward_spans_.vectors(left),
               *from_right = leftward_spans_.vectors(right);
  Vector lanes = Vector{} + kImpossible<Score>;
  for (int at = left / kLanes; at <= right / kLanes; ++at) {
    const Vector sum = from_left[at] + from_right[at];
    lanes = lanes < sum ? sum : lanes;
  }
  Score values[kLanes], best = kImpossible<Score>;
  store(values, lanes);
#pragma GCC unroll 1
  for (const Score value : values) raise(best, value);
  return settled(best);
}

template <class Score>
Score Eisner<Score>::cached_join(int left, int right) {
  Score& cached = joins_[left * width_ + right];
  if (cached == kUnknown<Score>) cached = join(left, right);
  return cached;
}

template <class Score>
typename Eisner<Score>::Choice Eisner<Score>::best_inner_sibling(int arc) {
  const auto [head, modifier, score] = graph_->arcs[arc];
  Choice best{kImpossible<Score>, kNoArc};
  for (int at = graph_->first_sibling[arc]; at < graph_->first_sibling[arc + 1]; ++at) {
    const auto& sibling = graph_->siblings[at];
    Score inside = kImpossible<Score>;
    if (sibling.inner == kNoArc) {
      inside = complete(modifier, head < modifier ? head + 1 : head - 1);
    } else if (!is_only_child(head)) {
      const int other = graph_->arcs[sibling.inner].modifier;
      inside = arc_spans_[sibling.inner] +
               cached_join(std::min(other, modifier), std::max(other, modifier));
    }
    if (is_possible(inside) && inside + sibling.score > best.score) {
      best = {inside + sibling.score, sibling.inner};
    }
  }
  return best;
}

template <class Score>
Score Eisner<Score>::score_arc_span(int arc) {
  const auto [head, modifier, score] = graph_->arcs[arc];
  const Score inside = graph_->second_order() ? best_inner_sibling(arc).score
                       : is_only_child(head)
                           ? complete(modifier, 1)
                           : join(std::min(head, modifier), std::max(head, modifier));
  return arc_spans_[arc] = settled(inside + score);
}

// Raises a row to an arc's span plus each span of the row at the arc's other end.
template <class Score>
void Eisner<Score>::extend(Chart& chart, int row, int inner, Score span) {
  Vector* out = chart.vectors(row);
  const Vector* beyond = chart.vectors(inner);
  for (size_t at = row / kLanes; at < chart.width / kLanes; ++at) {
    const Vector sum = beyond[at] + span;
    out[at] = ((sum > out[at]) & (sum > kImpossible<Score> / 2)) ? sum : out[at];
  }
}

// Builds all spans that start at a word, from the last word to the first. A complete span is a
// chain of arcs' spans, so it can grow at either end.
template <class Score>
void Eisner<Score>::fill_chart() {
  const auto& arcs = graph_->arcs;
  const int words = graph_->words;
  for (Chart* chart : {&rightward_spans_, &leftward_spans_, &leftward_by_end_}) {
    chart->width = (words / kLanes + 1) * kLanes;
    const size_t size = width_ * chart->width;
    std::fill_n(room_for(chart->scores, size), size, kImpossible<Score>);
    for (int word = 1; word <= words; ++word)
      (*chart)[word][word - (chart == &leftward_spans_)] = 0;
  }
  rightward_spans_[0][0] = 0;
  if (graph_->second_order()) joins_.assign(width_ * width_, kUnknown<Score>);
  room_for(arc_spans_, arcs.size());
  leftward_.clear();

  int arc = graph_->size() - 1;
  for (int start = words; start >= 0; --start) {
    for (const int* out = by_head_.begin(start); out != by_head_.end(start); ++out) {
      const int modifier = arcs[*out].modifier;
      if (modifier > start) extend(rightward_spans_, start, modifier, score_arc_span(*out));
    }
    const size_t known = leftward_.size();
    for (; arc >= 0 && arcs[arc].modifier == start; --arc) {
      if (arcs[arc].head < start || !is_possible(score_arc_span(arc))) continue;
      leftward_.push_back(arc);
      extend(leftward_by_end_, start, arcs[arc].head, arc_spans_[arc]);
    }
    if (leftward_.size() == known) continue;
    const Score* column = leftward_by_end_[start];
    for (int head = start + 1; head <= words; ++head)
      leftward_spans_[head][start - 1] = column[head];
  }
}

template <class Score>
void Eisner<Score>::trace_join(int a, int b) {
  const int left = std::min(a, b), right = std::max(a, b);
  Choice best{kImpossible<Score>, left};
  for (int last = left; last < right; ++last) {
    const Score score = complete(left, last) + complete(right, last + 1);
    if (score > best.score) best = {score, last};
  }
  open_spans_.emplace_back(left, best.at);
  open_spans_.emplace_back(right, best.at + 1);
}

// Choices are found again rather than stored, since only one tree's worth is ever needed.
template <class Score>
void Eisner<Score>::trace(std::vector<int>& tree) {
  const auto& arcs = graph_->arcs;
  tree.assign(width_, kNoArc);
  open_spans_.assign(1, {0, graph_->words});
  while (!open_spans_.empty()) {
    const auto [head, end] = open_spans_.back();
    open_spans_.pop_back();
    if (head == end) continue;
    Choice outermost{kImpossible<Score>, kNoArc};
    for (const int* out = by_head_.begin(head); out != by_head_.end(head); ++out) {
      const int modifier = arcs[*out].modifier;
      if (modifier < std::min(head, end) || modifier > std::max(head, end)) continue;
      const Score score = arc_spans_[*out] + complete(modifier, end);
      if (score > outermost.score) outermost = {score, *out};
    }
    open_spans_.emplace_back(arcs[outermost.at].modifier, end);
    for (int arc = outermost.at; arc != kNoArc;) {
      const int modifier = arcs[arc].modifier;
      tree[modifier] = arc;
      arc = graph_->second_order() ? best_inner_sibling(arc).at : kNoArc;
      if (arc != kNoArc) {
        trace_join(arcs[arc].modifier, modifier);
      } else if (graph_->second_order() || is_only_child(head)) {
        open_spans_.emplace_back(modifier, head < modifier ? head + 1 : head - 1);
      } else {
        trace_join(head, modifier);
      }
    }
  }
}

template <class Score>
void Eisner<Score>::push_join_outside(int left, int right, Score outside) {
  for (int last = left; last < right; ++last) {
    raise(outside_[left * width_ + last], settled(outside + complete(right, last + 1)));
    raise(outside_[right * width_ + last + 1], settled(outside + complete(left, last)));
  }
}

// The steps of `fill_chart` in reverse, each handing its outside score down to its operands.
template <class Score>
void Eisner<Score>::max_marginals(std::vector<Score>& marginals) {
  const auto& arcs = graph_->arcs;
  const int words = graph_->words;
  const auto outside = [&](int head, int end) -> Score& { return outside_[head * width_ + end]; };
  outside_.assign(width_ * width_, kImpossible<Score>);
  outside(0, words) = 0;
  std::vector<Score>& around = marginals;  // outside scores, until each arc's span is added
  around.assign(arcs.size(), kImpossible<Score>);
  const auto finish_arc = [&](int arc) {
    const auto [head, modifier, score] = arcs[arc];
    const Score with_arc = settled(around[arc] + score);
    if (is_only_child(head)) {
      raise(outside(modifier, 1), with_arc);
    } else if (is_possible(with_arc)) {
      push_join_outside(std::min(head, modifier), std::max(head, modifier), with_arc);
    }
    marginals[arc] = settled(around[arc] + arc_spans_[arc]);
  };
  const auto hand_down = [&](int arc, int end) {
    const Score above = outside(arcs[arc].head, end);
    raise(around[arc], settled(above + complete(arcs[arc].modifier, end)));
    raise(outside(arcs[arc].modifier, end), settled(above + arc_spans_[arc]));
  };

  vectorised([&] {
    for (int start = 0; start <= words; ++start) {
      for (int arc : leftward_) {
        if (start > 0) hand_down(arc, start);
      }
      for (; !leftward_.empty() && arcs[leftward_.back()].modifier == start; leftward_.pop_back()) {
        finish_arc(leftward_.back());
      }
      for (const int* out = by_head_.end(start); out != by_head_.begin(start);) {
        const int arc = *--out;
        if (arcs[arc].modifier < start) break;
        for (int end = arcs[arc].modifier; end <= words; ++end) hand_down(arc, end);
        finish_arc(arc);
      }
    }
  });
}

template class Eisner<int32_t>;
template class Eisner<double>;

}  // namespace pydfs
