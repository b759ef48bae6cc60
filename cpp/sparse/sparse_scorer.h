// Scores with hashed templates. Its tagger runs first, since the templates read tags.
#pragma once

#include <optional>

#include "cascade/scorer.h"
#include "sparse/labeller.h"
#include "sparse/siblings.h"
#include "sparse/vine_pruner.h"

namespace pydfs {

class SparseScorer : public Scorer {
 public:
  explicit SparseScorer(const SparseModel& model) : model_(model) {}

  BatchLimits batch_limits() const override;
  void read(Document& document, AnnotationOptions annotations) override;
  // In place of `read`, for words that are tagged and encoded already.
  void use_codes(Span<const WordCode> codes) { codes_ = codes; }

  void start_round(Span<const Batch> round) override;
  void propose(Batch& batch, const Thresholds& thresholds) override;
  void score(size_t stage, Batch& batch, const Thresholds&) override;
  void label(Batch& batch, const Thresholds& thresholds) override;

  bool has_siblings() const override { return !model_.groups(kSiblingGroup).empty(); }
  void score_siblings(const Batch& batch, Span<SentenceGraph> graphs) override;
  bool cascades_after(size_t stage) const override {
    return has_siblings() && stage + 1 == model_.stages();
  }
  WinnerFeatures winner_features(size_t stage, const Batch& batch, Span<const Part> arcs) override;
  const TagInventory& tag_inventory() const override { return model_.tagger()->inventory; }
  Stopwatch& stopwatch() override { return scratch_.stopwatch; }

  const SparseModel& model() const { return model_; }
  const Context& context(const Batch& batch) const { return contexts_[batch.number]; }
  const SiblingScorer& siblings() const { return siblings_; }

 private:
  Span<const WordCode> words_of(const Request& request);
  void fetch_weights(const Group& group);

  const SparseModel& model_;
  std::optional<Tagger> tagger_;
  std::vector<WordCode> own_codes_, window_;
  Span<const WordCode> codes_;
  Span<const Batch> round_;
  std::vector<Context> contexts_;
  std::vector<Span<const WordCode>> sentences_;
  std::vector<uint32_t> slots_;
  Arcs::List fresh_arcs_;
  GroupScratch scratch_;
  VinePruner vine_;
  SiblingScorer siblings_;
  Labeller labeller_;
  bool keeps_scores_ = false;
};

}  // namespace pydfs
