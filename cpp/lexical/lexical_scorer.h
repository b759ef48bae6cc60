// Wang, Schuurmans and Lin's strictly lexical parser. Its trees come from words alone; the tagger
// and labeller of a hashed model fill in the other columns.
#pragma once

#include "lexical/word_statistics.h"
#include "sparse/sparse_scorer.h"

namespace pydfs {

class LexicalModel : public SparseModel {
 public:
  // Throws ModelError.
  LexicalModel(const Archive& archive, Parts parts)
      : SparseModel(archive, parts), statistics(archive) {
    check_model(stages() == 1, "a lexical model has one stage");
  }
  std::unique_ptr<Scorer> make_scorer() const override;

  const WordStatistics statistics;
};

// A tree's probability is that of its links, and of each word's choices to take another child on a
// side or to stop. Those depend on whether it has a child there, which the sibling parts tell.
class LexicalScorer : public SparseScorer {
 public:
  explicit LexicalScorer(const LexicalModel& model)
      : SparseScorer(model), statistics_(model.statistics) {}

  void score(size_t stage, Batch& batch, const Thresholds&) override;
  bool has_siblings() const override { return true; }
  void score_siblings(const Batch& batch, Span<SentenceGraph> graphs) override;

 private:
  double link_probability(const Context& context, const Part& arc);
  double stop_probability(const Context& context, int head, bool leftward, bool has_child);
  double of_word(const Context& context, int position, Role role, int setting);
  void forget(const Context& context);

  const WordStatistics& statistics_;
  std::vector<double> known_;  // by position, role and setting; 0 until it is asked for
};

}  // namespace pydfs
