// Every score that a dense model gives one sentence, with nothing pruned and nothing chosen.
#pragma once

#include <vector>

#include "dense/dense_labeller.h"
#include "dense/entity_recognizer.h"

namespace pydfs {

// One thread's workspace. Words count from 1, the root is 0, and scores are in `kScoreUnit`s.
class SentenceScores {
 public:
  explicit SentenceScores(const DenseModel& model)
      : network_(model.network), vectors_(network_), labeller_(model), entities_(network_) {}

  // Runs every layer on every word. There must be from 1 to kMaxWholeWords of them, and they must
  // stay valid until the next call.
  void read(Span<const Analysis> words);

  int32_t arc(int word, int head) const;
  const int16_t* coarse_tags(int word) const { return vectors_.scores(word) + kArcBins; }
  // One score for each tag of the coarse tag. They last until the next call.
  Span<const int32_t> full_tags(int word, int coarse);

  // `heads[0]` is unused.
  void score_labels(Span<const int> heads) { labeller_.score(heads, vectors_, word_at_); }
  const int16_t* labels(int word) const { return labeller_.scores(word); }

  void score_entities() { entities_.score(vectors_, all_); }
  const int16_t* entities(int word) const { return entities_.scores(word - 1); }

 private:
  const Network& network_;
  const Kernels& kernels_ = kernels_for(instructions());
  WordVectors vectors_;
  DenseLabeller labeller_;
  EntityRecognizer entities_;
  WordLists all_;
  std::vector<const Analysis*> word_at_;  // null at the root
  std::vector<uint8_t> is_wanted_;
  Buffer<int16_t> outputs_;
  std::vector<int32_t> full_tags_;
};

}  // namespace pydfs
