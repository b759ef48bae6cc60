// What the loop asks of a model: tags, candidate arcs, their scores at each stage, and labels.
// cpp/sparse, cpp/lexical and cpp/dense implement it. A scorer is one thread's workspace.
#pragma once

#include "base/score_table.h"
#include "base/stopwatch.h"
#include "cascade/batch.h"
#include "cascade/tree_search.h"
#include "morphology/missing_columns.h"
#include "morphology/tag_inventory.h"

namespace pydfs {

// In a scorer's own unit: a template on a part, or a multiplication.
struct FeatureCost {
  uint64_t spent = 0;
  uint64_t unpruned = 0;  // what `none` spends on the same sentences
  uint64_t parts = 0;     // handed to a stage or a decoder, each at a cost of its own
};

class Scorer {
 public:
  // The batch sizes that suit this scorer.
  struct BatchLimits {
    size_t batch_positions;
    int padding;         // positions between two sentences
    size_t round_words;  // Each stage runs over a round's batches before the next starts.
  };
  struct AnnotationOptions {
    bool retag = false, entities = false;
    bool scores = false;  // of labels and coarse tags
  };
  // The winner classifier's weights for one stage's features: `count` of every `stride` slots.
  struct WinnerFeatures {
    const uint32_t* slots = nullptr;
    size_t count = 0, stride = 0;
    const int16_t* weights = nullptr;
  };

  virtual ~Scorer() = default;
  virtual BatchLimits batch_limits() const = 0;

  // Takes the words that requests will name. A sentence's missing lemmas and tags are filled in by
  // the time it is labelled, with strings that last until the next call.
  virtual void read(Document& document, AnnotationOptions annotations) = 0;
  const MissingColumns& missing(size_t sentence) const { return missing_[sentence]; }

  // With `AnnotationOptions::scores`, these hold each word's scores once it is labelled. A given
  // tag has none.
  const ScoreTable& label_scores() const { return label_scores_; }
  const ScoreTable& tag_scores() const { return tag_scores_; }
  virtual const TagInventory& tag_inventory() const = 0;

  virtual void start_round(Span<const Batch>) {}
  // Lists the batch's candidate arcs.
  virtual void propose(Batch& batch, const Thresholds& thresholds) = 0;
  // Brings the scores of its undetermined arcs up to this stage.
  virtual void score(size_t stage, Batch& batch, const Thresholds& thresholds) = 0;
  // Labels its best arcs, which make trees.
  virtual void label(Batch& batch, const Thresholds& thresholds) = 0;

  // A second-order scorer fills in the siblings of the sentences that still have a choice.
  virtual bool has_siblings() const { return false; }
  virtual void score_siblings(const Batch&, Span<SentenceGraph>) {}
  // Whether Rush and Petrov's first-order pass belongs after this stage.
  virtual bool cascades_after(size_t stage) const = 0;
  virtual WinnerFeatures winner_features(size_t /*stage*/, const Batch&, Span<const Part>) {
    return {};
  }

  FeatureCost& cost() { return cost_; }
  virtual Stopwatch& stopwatch() = 0;

 protected:
  std::vector<MissingColumns> missing_;
  ScoreTable label_scores_, tag_scores_;
  FeatureCost cost_;
};

}  // namespace pydfs
