#include "methods/priorities.h"

#include <cmath>
#include <numeric>

#include "decode/eisner.h"
#include "decode/tree_check.h"
#include "platform/clock.h"
#include "train/common/learner.h"
#include "train/measure/measure.h"

namespace pydfs {
namespace {

constexpr double kMaxLoss = 8;  // in nats

// Each word's best head, and what the scores and the gold tree say of a span.
class Survey {
 public:
  explicit Survey(const AgendaExamples::ScoredSentence& scored)
      : words_(scored.graph.words),
        gold_(scored.gold),
        best_(words_ + 1),
        losses_(words_ + 1, kMaxLoss),
        surprises_(words_ + 2) {
    std::vector<double> odds(words_ + 1);
    for (const auto& arc : scored.graph.arcs) {
      odds[arc.modifier] += std::exp(arc.score);
      if (arc.score == 0) best_[arc.modifier] = arc.head;
    }
    for (const auto& arc : scored.graph.arcs) {
      if (arc.head != best_[arc.modifier])
        losses_[arc.modifier] = std::min(losses_[arc.modifier], -arc.score);
    }
    for (int word = 1; word <= words_; ++word)
      surprises_[word + 1] = surprises_[word] + std::log(odds[word]);
  }

  const std::vector<int>& best_heads() const { return best_; }

  PriorityVector features(const SpanItem& item) const {
    const auto [first, last] = std::minmax(item.head, item.end);
    const auto is_closed = [&, first = first, last = last](int word) {
      return (word > first && word < last) || (word == item.end && item.complete);
    };
    double orphans = 0, loss = 0;
    for (int word = 1; word <= words_; ++word) {
      if ((word < first || word > last) && is_closed(best_[word])) ++orphans, loss += losses_[word];
    }
    const bool holds_own_head = item.head && best_[item.head] >= first && best_[item.head] <= last;
    const int covered = first + (item.head == first);
    return {item.regret + surprises_[covered + item.width()] - surprises_[covered],
            item.regret,
            std::log1p(orphans),
            loss,
            holds_own_head ? losses_[item.head] : 0,
            std::log(item.width()),
            double(item.width()) / words_,
            double(!item.complete),
            double(item.head == 0)};
  }

  // Whether the gold tree's derivation has the span.
  bool is_gold(const SpanItem& item) const {
    const auto [first, last] = std::minmax(item.head, item.end);
    if (gold_[item.complete ? item.split : item.end] != item.head) return false;
    for (int word = 1; word <= words_; ++word) {
      const int head = gold_[word];
      const bool inside = word >= first && word <= last;
      const bool head_closed = (head > first && head < last) || (head == item.end && item.complete);
      if (inside ? word != item.head && (head < first || head > last) : head_closed) return false;
    }
    return true;
  }

 private:
  int words_;
  const std::vector<int>& gold_;
  std::vector<int> best_;
  std::vector<double> losses_, surprises_;  // the second as running totals
};

struct Waiting {
  SpanItem item;
  PriorityVector features;
  double priority;
  bool is_gold;

  bool operator<(const Waiting& other) const { return priority < other.priority; }
};

// Draws the next item, and adds to the gradient of the log probability of drawing it.
size_t explore(const std::vector<Waiting>& agenda, const AgendaPolicy& policy, Random& random,
               PriorityVector& gradient) {
  const double top = std::max_element(agenda.begin(), agenda.end())->priority;
  const bool asks_oracle = random.chance(policy.oracle_share);
  size_t drawn = 0, advised = agenda.size();
  double total = 0;
  PriorityVector sums{};
  for (size_t at = 0; at < agenda.size(); ++at) {
    const Waiting& one = agenda[at];
    if (asks_oracle && one.is_gold && (advised == agenda.size() || agenda[advised] < one))
      advised = at;
    if (one.priority < top - 12) continue;
    const double odds = std::exp(one.priority - top);
    if (random.chance(odds / (total += odds))) drawn = at;
    for (size_t n = 0; n < sums.size(); ++n) sums[n] += odds * one.features[n];
  }
  if (advised < agenda.size()) drawn = advised;
  for (size_t n = 0; n < sums.size(); ++n)
    gradient[n] += agenda[drawn].features[n] - sums[n] / total;
  return drawn;
}

}  // namespace

AgendaExamples::AgendaExamples(const Model& model, const Sample& sample,
                               const Thresholds& thresholds)
    : single_root_(model.style().single_root) {
  for_each_graph(model, sample, thresholds, [&](const Graph<int32_t>& graph, Span<const int> gold) {
    ScoredSentence& scored = sentences_.emplace_back();
    scored.integers = graph;
    scored.gold.assign(gold.begin(), gold.end());
    scored.graph.reset(graph.words);
    for (const auto& arc : graph.arcs)
      scored.graph.arcs.push_back({arc.head, arc.modifier, double(arc.score) / kScoreUnit});
  });
}

AgendaRun AgendaExamples::run(size_t sentence, const AgendaPolicy& policy, uint64_t seed) const {
  const ScoredSentence& scored = sentences_.at(sentence);
  const Survey survey(scored);
  Random random(seed);
  AgendaRun result;
  AgendaChart chart;
  std::vector<Waiting> agenda, pruned;  // The first is a heap, unless the policy explores.
  const auto push = [&](const Waiting& one) {
    agenda.push_back(one);
    if (!policy.explores) std::push_heap(agenda.begin(), agenda.end());
  };
  for (chart.start(scored.graph, single_root_); !chart.has_tree(); ++result.pops) {
    for (const SpanItem& item : chart.fresh()) {
      const PriorityVector features = survey.features(item);
      const Waiting one{
          item, features,
          std::inner_product(features.begin(), features.end(), policy.weights.begin(), 0.0),
          policy.oracle_share > 0 && survey.is_gold(item)};
      const bool is_pruned = !item.complete && chart.arc_regret(item.head, item.end) > policy.beam;
      is_pruned ? pruned.push_back(one) : push(one);
    }
    SpanItem next;
    do {
      if (agenda.empty()) {
        if (pruned.empty()) return result;
        for (const Waiting& one : std::exchange(pruned, {})) push(one);
      }
      if (policy.explores) {
        std::swap(agenda[explore(agenda, policy, random, result.gradient)], agenda.back());
      } else {
        std::pop_heap(agenda.begin(), agenda.end());
      }
      next = agenda.back().item;
      agenda.pop_back();
    } while (chart.is_filled(next));
    chart.fill(next);
  }
  std::vector<int> tree;
  chart.trace(tree);
  for (int word = 1; word <= scored.graph.words; ++word)
    result.right_heads += scored.graph.arcs[tree[word]].head == scored.gold[word];
  return result;
}

std::pair<double, double> AgendaExamples::time_decoders(int fewest_words) const {
  std::vector<const ScoredSentence*> chosen;
  TreeCheck is_tree;
  for (const ScoredSentence& scored : sentences_) {
    const bool is_long = scored.graph.words >= fewest_words;
    if (is_long && !is_tree(Survey(scored).best_heads(), true, single_root_))
      chosen.push_back(&scored);
  }
  std::vector<int> tree;
  Eisner<int32_t> eisner;
  Agenda agenda;
  const double start = thread_seconds();
  for (const ScoredSentence* scored : chosen) eisner.decode(scored->integers, single_root_, tree);
  const double middle = thread_seconds();
  for (const ScoredSentence* scored : chosen) agenda.decode(scored->graph, single_root_, tree);
  return {middle - start, thread_seconds() - middle};
}

}  // namespace pydfs
