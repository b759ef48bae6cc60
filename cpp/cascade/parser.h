// Cuts sentences into rounds of batches, and runs the loop on each round.
#pragma once

#include <cstdint>

#include "cascade/steps.h"

namespace pydfs {

// Watches a parse, to learn from it, time it or draw it. It sees only stages that had arcs.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual void proposed(const Batch&) {}
  virtual void scored(const Batch&, size_t /*stage*/) {}
  virtual void settled(const Batch&, size_t /*stage*/) {}
  virtual void labelled(const Batch&) {}
};

struct Attachment {
  int16_t head, label;
  int16_t lead;  // over the word's best other arc; negative if the tree overruled that
};

// One thread's workspace. Once its buffers have grown, parsing allocates nothing.
class Parser {
 public:
  // How many words are worth handing over at once.
  static constexpr size_t kRoundWords = 32'000;
  enum Goal { kHeads, kLabelledHeads };

  // The model's own classifier picks winners, unless another policy is given.
  Parser(const Model& model, Scorer& scorer, WinnerPolicy* policy = nullptr)
      : scorer_(scorer),
        classifier_(model, scorer),
        steps_(model, scorer, policy ? *policy : classifier_) {}

  // A sentence's tree never depends on those beside it.
  void parse(Span<const Request> requests, const Thresholds& thresholds, Goal goal = kLabelledHeads,
             Observer* observer = nullptr);
  // An entry for each word of a request of the last call.
  const Attachment* tree(size_t request = 0) const { return &trees_[starts_[request]]; }

 private:
  void sort(Span<const Request> requests);
  size_t fill_batch(size_t first, size_t number);
  void keep_trees(const Batch& batch, Goal goal);

  Scorer& scorer_;
  WinnerClassifier classifier_;
  Steps steps_;
  std::vector<Batch> batches_;
  std::vector<uint64_t> order_;  // The low half of each is a number in the caller's order.
  std::vector<Request> requests_;
  std::vector<size_t> starts_;
  std::vector<Attachment> trees_;
};

}  // namespace pydfs
