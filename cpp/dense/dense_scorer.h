// Scores with a network. Its first layer runs on every word. A later one runs on the words whose
// head or tag is still in doubt, and on their candidate heads.
#pragma once

#include "cascade/scorer.h"
#include "dense/dense_labeller.h"
#include "dense/dense_tagger.h"
#include "dense/entity_recognizer.h"

namespace pydfs {

class DenseScorer : public Scorer {
 public:
  explicit DenseScorer(const DenseModel& model);

  BatchLimits batch_limits() const override;
  void read(Document& document, AnnotationOptions annotations) override;
  void propose(Batch& batch, const Thresholds& thresholds) override;
  void score(size_t stage, Batch& batch, const Thresholds& thresholds) override;
  void label(Batch& batch, const Thresholds&) override;
  bool cascades_after(size_t stage) const override { return stage + 1 < model_.stages(); }
  const TagInventory& tag_inventory() const override { return model_.network.inventory; }
  Stopwatch& stopwatch() override { return stopwatch_; }

 private:
  void keep_tag_scores(const Batch& batch);
  void load(const Batch& batch);
  void list_live_words(const Batch& batch, bool keep_all);
  void run_layer(size_t stage, const WordLists& words, const Thresholds& thresholds);

  const DenseModel& model_;
  const Kernels& kernels_ = kernels_for(instructions());
  Document* document_ = nullptr;
  AnnotationOptions annotations_;
  WordVectors vectors_;
  DenseTagger tagger_;
  DenseLabeller labeller_;
  EntityRecognizer entities_;
  WordLists all_, live_, last_live_;
  std::vector<const Analysis*> words_, word_at_;  // in order, and by position, null at a root
  std::vector<uint8_t> is_open_, is_live_;
  Buffer<int16_t> scratch_;
  Arcs::List fresh_arcs_;
  Stopwatch stopwatch_;
};

}  // namespace pydfs
