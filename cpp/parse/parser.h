// The one loop that parses, under every selection, in training and in use.
#pragma once

#include <cstdint>

#include "parse/labeller.h"
#include "parse/siblings.h"
#include "parse/tree_search.h"
#include "parse/vine_pruner.h"
#include "parse/winners.h"

namespace pydfs {

class Parser;

// Watches a parse, to learn from it, time it or draw it. A stage is the number of an arc group.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void proposed(const Parser&) {}
  virtual void scored(const Parser&, size_t /*stage*/) {}
  virtual void pruned(const Parser&, size_t /*stage*/) {}
  virtual void scored_siblings(const Parser&) {}
};

struct Request {
  Span<const WordCode> words;  // at least one, at most kMaxWholeWords
  Span<const int> given = {};  // heads to keep, from entry 1, free of faults; or empty
  Oracle oracle = {};
  Observer* observer = nullptr;
};

// Templates evaluated on arcs and sibling parts.
struct FeatureCost {
  uint64_t spent = 0;
  uint64_t unpruned = 0;  // what `none` spends on the same sentences
};

// One thread's workspace. Once its buffers have grown, parsing allocates nothing.
class Parser {
 public:
  explicit Parser(const Model& model) : model_(model) {}

  void find_heads(const Request& request, const Thresholds& thresholds);
  void find_labels(const Thresholds& thresholds);

  // Of the last sentence; entry 0 is unused.
  Span<const int> heads() const { return search_.heads(); }
  Span<const int> labels() const { return labeller_.labels(); }
  // By how much the word's arc beat its best rival; negative if the tree overruled the rival.
  int32_t lead(int word) const { return arcs_.lead(search_.tree()[word]); }

  const FeatureCost& cost() const { return cost_; }
  const Model& model() const { return model_; }
  const Context& context() const { return context_; }
  const Arcs& arcs() const { return arcs_; }
  const Keys& keys(size_t stage) const { return keys_[stage]; }
  const SiblingScorer& siblings() const { return siblings_; }
  const Graph<int32_t>& sibling_graph() const { return search_.graph(); }

 private:
  void score(size_t stage);
  void prune(size_t stage, const Request& request, const Thresholds& thresholds);
  void decode_with_siblings(const Request& request, const Thresholds& thresholds);

  const Model& model_;
  Context context_;
  Arcs arcs_;
  Keys keys_[kMaxGroups];
  IndexScratch scratch_;
  VinePruner vine_;
  WinnerPicker winners_;
  SiblingScorer siblings_;
  TreeSearch search_;
  Labeller labeller_;
  FeatureCost cost_;
};

// The probability, in thousandths, that an arc with this lead is right.
int confidence(Span<const int16_t> knots, int32_t lead);

}  // namespace pydfs
