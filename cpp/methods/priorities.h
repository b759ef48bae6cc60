// Best-first parses under a linear priority, to learn one from (Jiang, Teichert, Daumé and Eisner).
#pragma once

#include <array>
#include <string_view>

#include "cascade/model.h"
#include "methods/agenda.h"
#include "train/common/corpus.h"

namespace pydfs {

// The features of an agenda item. An orphan is a word outside it whose best head is inside and can
// take no more.
constexpr std::string_view kPriorityFeatures[] = {"surprise",     "regret",    "orphans",
                                                  "orphans_loss", "head_loss", "width",
                                                  "share",        "is_arc",    "has_root"};
using PriorityVector = std::array<double, std::size(kPriorityFeatures)>;

struct AgendaPolicy {
  PriorityVector weights{};
  double beam = std::numeric_limits<double>::infinity();  // An arc with more regret is pruned.
  bool explores = false;    // draws from the softmax of the priorities, in place of their best
  double oracle_share = 0;  // of the steps, which take an item of the gold tree if there is one
};

struct AgendaRun {
  int pops = 0, right_heads = 0;
  PriorityVector gradient{};  // of the log probability of its steps, if it explored
};

// A model's scores for some annotated sentences.
class AgendaExamples {
 public:
  AgendaExamples(const Model& model, const Sample& sample, const Thresholds& thresholds);

  size_t size() const { return sentences_.size(); }
  int words(size_t sentence) const { return sentences_.at(sentence).graph.words; }
  // If the beam leaves no tree, the search goes on with what it pruned.
  AgendaRun run(size_t sentence, const AgendaPolicy& policy, uint64_t seed) const;
  // The seconds that Eisner's chart and the exact agenda take, over the sentences of at least this
  // length that the loop would hand to a decoder.
  std::pair<double, double> time_decoders(int fewest_words) const;

  struct ScoredSentence {
    Graph<double> graph;  // in nats
    Graph<int32_t> integers;
    std::vector<int> gold;
  };

 private:
  bool single_root_;
  std::vector<ScoredSentence> sentences_;
};

}  // namespace pydfs
