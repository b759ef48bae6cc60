// The decoders, on the graphs that a selection leaves.
#include "workload.h"

using namespace pydfs;

struct GraphKeeper : Observer {
  void labelled(const Batch& batch) override {
    for (const Extent sentence : batch.sentences)
      batch.arcs.to_graph(sentence, graphs.emplace_back(), arc_of);
  }

  std::vector<Graph<int32_t>> graphs;
  std::vector<int> arc_of;
};

template <class Decoder>
static void decode(benchmark::State& state, Decoder decoder, const char* selection) {
  const Thresholds thresholds = workload().model.thresholds(selection, 0.2);
  Parser parser(workload().model, *workload().scorer);
  GraphKeeper keeper;
  for (const auto& round : workload().rounds)
    parser.parse(round, thresholds, Parser::kLabelledHeads, &keeper);
  std::vector<int> tree;
  time_passes(state, [&] {
    for (const auto& graph : keeper.graphs)
      benchmark::DoNotOptimize(decoder.decode(graph, true, tree));
  });
}

BENCHMARK_CAPTURE(decode, eisner_unpruned, Eisner<int32_t>(), "none");
BENCHMARK_CAPTURE(decode, eisner_pruned, Eisner<int32_t>(), "dynamic");
BENCHMARK_CAPTURE(decode, chu_liu_edmonds_unpruned, ChuLiuEdmonds<int32_t>(), "none");
BENCHMARK_CAPTURE(decode, chu_liu_edmonds_pruned, ChuLiuEdmonds<int32_t>(), "dynamic");
