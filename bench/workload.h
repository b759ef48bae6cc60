// What the benchmarks run on: `bench_NAME FILE.conllu [MODEL]`.
#pragma once

#include <benchmark/benchmark.h>

#include <vector>

#include "parse/parser.h"
#include "pipeline/pipeline.h"

struct Workload {
  pydfs::Model model;
  std::vector<std::vector<pydfs::WordCode>> sentences;
  size_t words;
};

const Workload& workload();

// Runs `pass`, which goes over the whole file, and reports words a second.
template <class Pass>
void time_passes(benchmark::State& state, Pass pass) {
  for (auto _ : state) pass();
  state.counters["words"] = {static_cast<double>(workload().words),
                             benchmark::Counter::kIsIterationInvariantRate};
}
