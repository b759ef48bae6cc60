#include "cascade/marginal_pruner.h"

namespace pydfs {

int32_t MarginalPruner::max_mean_threshold(Span<const int32_t> marginals, int32_t alpha) {
  int64_t sum = 0, count = 0, best = kImpossible<int32_t>;
  for (int32_t marginal : marginals) {
    sum += is_possible(marginal) ? marginal : 0;
    count += is_possible(marginal);
    best = std::max<int64_t>(best, marginal);
  }
  const int64_t mean = sum / count;
  return static_cast<int32_t>(best -
                              (best - mean) * (1024 - std::clamp(alpha, -4096, 1024)) / 1024);
}

void MarginalPruner::prune_by_first_order(Batch& batch, int32_t alpha, TreeStyle style) {
  Arcs& arcs = batch.arcs;
  start(arcs);
  for (const Extent sentence : batch.sentences) {
    arcs.to_graph(sentence, graph_, arc_of_);
    if (!eisner_.decode(graph_, style.single_root, tree_)) continue;
    eisner_.max_marginals(marginals_);
    int at = 0;  // The graph lists the open arcs in their order, among the settled ones.
    prune_sentence(arcs, sentence, marginals_, alpha, [&](int place) {
      while (arc_of_[at] != arcs.id(arcs.open()[place])) ++at;
      return marginals_[at];
    });
  }
  finish(arcs);
  arcs.rank();
}

}  // namespace pydfs
