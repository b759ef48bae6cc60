// Scoring with the first arc group, one step more at a time.
#include "workload.h"

using namespace pydfs;

enum Step { kCandidates, kKeys, kIndices, kWeights };

static void first_group(benchmark::State& state, Step last) {
  const Model& model = workload().model;
  const Group& group = model.groups(kArcGroup)[0];
  Context context;
  Arcs arcs;
  Keys keys;
  IndexScratch scratch;
  time_passes(state, [&] {
    for (const auto& words : workload().sentences) {
      context.load(words, model.tags());
      arcs.propose(model, context, {});
      if (last >= kKeys) group.compute_all_keys(context, keys);
      if (last == kIndices)
        benchmark::DoNotOptimize(group.indices(context, keys, arcs.open(), scratch));
      if (last == kWeights) group.score(context, keys, arcs.open(), arcs.open_scores(), scratch);
      benchmark::ClobberMemory();
    }
  });
}

BENCHMARK_CAPTURE(first_group, candidates, kCandidates);
BENCHMARK_CAPTURE(first_group, and_keys, kKeys);
BENCHMARK_CAPTURE(first_group, and_indices, kIndices);
BENCHMARK_CAPTURE(first_group, and_weights, kWeights);
