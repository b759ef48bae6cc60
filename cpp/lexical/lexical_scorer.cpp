#include "lexical/lexical_scorer.h"

#include <cmath>

namespace pydfs {
namespace {

constexpr double kMinProbability = 1e-7;

double odds(double probability) { return probability / (1 - probability); }
int32_t as_score(double factor) { return std::lround(kScoreUnit * std::log(factor)); }

}  // namespace

std::unique_ptr<Scorer> LexicalModel::make_scorer() const {
  return std::make_unique<LexicalScorer>(*this);
}

void LexicalScorer::forget(const Context& context) {
  known_.assign(size_t(context.positions()) * 2 * WordStatistics::kSettings, 0);
}

double LexicalScorer::of_word(const Context& context, int position, Role role, int setting) {
  double& known = known_[(2 * position + role) * WordStatistics::kSettings + setting];
  if (known == 0) {
    uint32_t words[2] = {WordStatistics::kAnyWord, WordStatistics::kAnyWord};
    words[role] = context.atoms(position)[kAtomForm];
    known = statistics_.probability(words[0], words[1], setting, statistics_.prior(setting));
    known = std::clamp(known, kMinProbability, 1 - kMinProbability);
  }
  return known;
}

double LexicalScorer::link_probability(const Context& context, const Part& arc) {
  const int head = arc.head(), word = arc.modifier();
  if (context.is_root(head))
    return of_word(context, word, kModifierRole, WordStatistics::kFromRoot);
  const int setting = distance_code(head, word);
  const double apart = odds(of_word(context, head, kHeadRole, setting)) *
                       odds(of_word(context, word, kModifierRole, setting)) /
                       odds(statistics_.prior(setting));
  const double fallback = apart / (1 + apart);
  if (std::abs(head - word) > WordStatistics::kMaxPairDistance) return fallback;
  return statistics_.probability(context.atoms(head)[kAtomForm], context.atoms(word)[kAtomForm],
                                 setting, fallback);
}

double LexicalScorer::stop_probability(const Context& context, int head, bool leftward,
                                       bool has_child) {
  if (context.is_root(head)) return 0.5;
  return of_word(context, head, kHeadRole, WordStatistics::stop_setting(leftward, has_child));
}

void LexicalScorer::score(size_t, Batch& batch, const Thresholds&) {
  const Context& words = context(batch);
  forget(words);
  int32_t* score = batch.arcs.open_scores();
  for (const Part& arc : batch.arcs.open()) {
    const double goes_on = 1 - stop_probability(words, arc.head(), arc.head_on_right(), true);
    *score++ = as_score(std::max(link_probability(words, arc), kMinProbability) * goes_on);
  }
  cost_.spent += batch.arcs.open().size();
}

// Every arc was scored as if a sibling came before it. A first child makes up the difference.
void LexicalScorer::score_siblings(const Batch& batch, Span<SentenceGraph> graphs) {
  SparseScorer::score_siblings(batch, graphs);
  const Context& words = context(batch);
  forget(words);
  for (auto& [sentence, graph, arc_of] : graphs) {
    for (int arc = 0; arc < graph.size(); ++arc) {
      auto& last = graph.siblings[graph.first_sibling[arc + 1] - 1];
      if (last.inner != kNoArc) continue;
      const int head = sentence.root + graph.arcs[arc].head;
      const bool leftward = graph.arcs[arc].modifier < graph.arcs[arc].head;
      last.score = as_score(odds(stop_probability(words, head, leftward, true)) /
                            odds(stop_probability(words, head, leftward, false)));
    }
  }
}

}  // namespace pydfs
