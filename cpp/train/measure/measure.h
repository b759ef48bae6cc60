// Parses annotated sentences, for calibration and for experiments.
#pragma once

#include <cstdint>
#include <vector>

#include "cascade/parser.h"
#include "train/common/corpus.h"
#include "train/measure/oracles.h"

namespace pydfs {

struct Measurement {
  // One entry for each word with a gold head.
  std::vector<int8_t> right_heads, right_labels, right_tags;
  std::vector<int32_t> heads, leads;
  FeatureCost cost;
  double seconds = 0;
};

// With `gold_wins`, the oracle takes the classifier's place. `examples` collects what it sees.
Measurement measure(const Model& model, const Sample& sample, const Thresholds& thresholds,
                    bool with_labels, bool gold_wins, WinnerExamples* examples);

// Shows each sentence's surviving arcs, with scores less those of their words' best, and its heads.
using GraphVisitor = std::function<void(const Graph<int32_t>&, Span<const int> gold)>;
void for_each_graph(const Model& model, const Sample& sample, const Thresholds& thresholds,
                    const GraphVisitor& visit);

// Totals for the steps of a parse: proposing arcs, each stage, and all that follows.
struct StageProfile {
  std::vector<double> seconds;
  std::vector<uint64_t> undetermined_arcs;  // left after the step
  std::vector<uint64_t> open_words;
};

StageProfile profile_stages(const Model& model, const Sample& sample, const Thresholds& thresholds);

}  // namespace pydfs
