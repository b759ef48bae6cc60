// Finds named entities with one more small layer over the words' vectors.
#pragma once

#include "cascade/batch.h"
#include "dense/word_vectors.h"
#include "features/group.h"

namespace pydfs {

// The best sequence in which each I- tag follows a tag of its own kind. Tag 0 is O; then each kind
// has its B- and its I-.
class EntityDecoder {
 public:
  // The network tags each word by itself, and so tends to cut names up. Starting an entity has a
  // cost, and one that follows its own kind joins it unless its B- leads its I- by so much. Both
  // were chosen on dev files.
  static constexpr int kStartCost = kScoreUnit, kSureLead = 4 * kScoreUnit;

  Span<const uint8_t> decode(const int16_t* scores, size_t stride, int words, int tags);

 private:
  std::vector<int32_t> totals_;
  std::vector<uint8_t> before_, path_;
};

// One thread's workspace.
class EntityRecognizer {
 public:
  explicit EntityRecognizer(const Network& network) : network_(network) {}

  void find(const Batch& batch, WordVectors& vectors, const WordLists& all, Document& document);
  // Scores every entity tag of each word; `scores(i)` then has those of `all.positions[i]`.
  void score(WordVectors& vectors, const WordLists& all);
  const int16_t* scores(size_t index) const {
    return &scores_[index * network_.entities.outputs()];
  }

 private:
  const Network& network_;
  const Kernels& kernels_ = kernels_for(instructions());
  EntityDecoder decoder_;
  std::vector<const uint8_t*> states_;
  Buffer<int16_t> scores_;
};

}  // namespace pydfs
