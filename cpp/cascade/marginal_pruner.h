// Rush and Petrov's rule: an arc loses if the best tree through it is far from the best of all.
#pragma once

#include <vector>

#include "cascade/batch.h"
#include "decode/eisner.h"

namespace pydfs {

class MarginalPruner {
 public:
  void prune_by_first_order(Batch& batch, int32_t alpha, TreeStyle style);

  // The parts of any pass: `start` keeps every arc, `prune_sentence` marks the losers, and `finish`
  // drops them.
  void start(const Arcs& arcs) { survives_.assign(arcs.open().size(), true); }
  // `all` has the sentence's marginals, and `marginal(place)` is that of an undetermined arc.
  template <class Marginal>
  void prune_sentence(const Arcs& arcs, Extent sentence, Span<const int32_t> all, int32_t alpha,
                      Marginal marginal);
  void finish(Arcs& arcs) const {
    arcs.filter([&](int, int place) { return survives_[place]; });
  }

 private:
  static int32_t max_mean_threshold(Span<const int32_t> marginals, int32_t alpha);

  Eisner<int32_t> eisner_;
  Graph<int32_t> graph_;
  std::vector<int> arc_of_, tree_;
  std::vector<int32_t> marginals_, by_arc_;
  std::vector<uint8_t> survives_;
};

// A word whose arcs all fall short keeps the best of them.
template <class Marginal>
void MarginalPruner::prune_sentence(const Arcs& arcs, Extent sentence, Span<const int32_t> all,
                                    int32_t alpha, Marginal marginal) {
  const int32_t threshold = max_mean_threshold(all, alpha);
  int32_t* values = room_for(by_arc_, arcs.open().size());
  for (int word = sentence.root + 1; word <= sentence.last(); ++word) {
    const auto [begin, end] = arcs.open_range(word);
    int32_t best = kImpossible<int32_t>;
    for (int place = begin; place < end; ++place)
      best = std::max(best, values[place] = marginal(place));
    for (int place = begin; place < end; ++place)
      survives_[place] = values[place] >= std::min(threshold, best);
  }
}

}  // namespace pydfs
