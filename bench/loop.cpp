// From tagged words to labelled trees, under each selection.
#include "workload.h"

using namespace pydfs;

static void run(benchmark::State& state, const Thresholds& thresholds) {
  Scorer& scorer = *workload().scorer;
  Parser parser(workload().model, scorer);
  scorer.cost() = {};
  time_passes(state, [&] {
    for (const auto& round : workload().rounds) parser.parse(round, thresholds);
  });
  state.counters["feature_cost"] = double(scorer.cost().spent) / double(scorer.cost().unpruned);
}

static void loop(benchmark::State& state, const char* selection) {
  run(state, workload().model.thresholds(selection, 0.2));
}

// Each half keeps its own allowance of loss, which flatters the pair.
static void vine_then_dynamic(benchmark::State& state) {
  Thresholds thresholds = workload().model.thresholds("dynamic", 0.2);
  thresholds.vine = workload().model.thresholds("vine", 0.2).vine;
  run(state, thresholds);
}

BENCHMARK_CAPTURE(loop, dynamic, "dynamic");
BENCHMARK_CAPTURE(loop, winners, "winners");
BENCHMARK_CAPTURE(loop, vine, "vine");
BENCHMARK_CAPTURE(loop, none, "none");
BENCHMARK(vine_then_dynamic);
