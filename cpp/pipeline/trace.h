// A record of one parse, stage by stage, for `pydfs explain`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cascade/parser.h"
#include "pipeline/pipeline.h"

namespace pydfs {

struct Trace {
  struct Stage {
    std::vector<std::string> templates;
    std::vector<int> scored;                    // arcs that this group was added to
    std::vector<int32_t> scores;                // their totals so far
    std::vector<std::vector<int32_t>> weights;  // and what each template added
    std::vector<int> undetermined;              // arcs left after pruning
    std::vector<int> best;                      // each word's best arc after pruning
  };

  std::vector<std::pair<int, int>> arcs;  // head and modifier of every candidate
  std::vector<Stage> stages;
  std::vector<int> heads;
  std::vector<std::string> labels;
};

Trace trace_parse(const Pipeline& pipeline, Span<const Analysis> sentence,
                  const Thresholds& thresholds);

}  // namespace pydfs
