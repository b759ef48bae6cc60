// What the benchmarks run on: `bench_NAME FILE.conllu [MODEL]`.
#pragma once

#include <benchmark/benchmark.h>

#include "cascade/parser.h"
#include "pipeline/pipeline.h"

// The file's sentences, read by the model's scorer and ready to parse.
struct Workload {
  Workload(const char* path, const char* model_path);

  const pydfs::Pipeline pipeline;
  const pydfs::Model& model = pipeline.parser;
  const std::unique_ptr<pydfs::Scorer> scorer = model.make_scorer();
  pydfs::Chunk chunk;
  pydfs::Document document;
  std::vector<std::vector<pydfs::Request>> rounds;
};

const Workload& workload();

// Runs `pass`, which goes over the whole file, and reports words a second.
template <class Pass>
void time_passes(benchmark::State& state, Pass pass) {
  for (auto _ : state) pass();
  state.counters["words"] = {static_cast<double>(workload().document.words()),
                             benchmark::Counter::kIsIterationInvariantRate};
}
