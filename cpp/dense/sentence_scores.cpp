#include "dense/sentence_scores.h"

namespace pydfs {

void SentenceScores::read(Span<const Analysis> words) {
  all_.clear();
  word_at_.assign(1, nullptr);
  for (const Analysis& word : words) {
    all_.positions.push_back(static_cast<uint16_t>(word_at_.size()));
    word_at_.push_back(&word);
  }
  all_.end_sentence();
  vectors_.load({&word_at_[1], words.size()}, all_, static_cast<int>(word_at_.size()));
  for (size_t layer = 0; layer < network_.layers.size(); ++layer) vectors_.run_layer(layer, all_);
  is_wanted_.assign(word_at_.size(), true);
  vectors_.multiply_pairs(all_, is_wanted_.data());
}

int32_t SentenceScores::arc(int word, int head) const {
  if (head == 0) return vectors_.scores(word)[kRootBin];
  return vectors_.scores(word)[arc_bin(head - word)] +
         vectors_.products(word)[vectors_.column(head)];
}

Span<const int32_t> SentenceScores::full_tags(int word, int coarse) {
  const MorphologyLayer& layer = network_.morphology[coarse];
  const Matrix matrix = layer.output.matrix();
  const uint8_t* input = vectors_.vector(word);
  int16_t* outputs = room_for(outputs_, size_t{WordVectors::kAtOnce} * matrix.outputs);
  kernels_.multiply(matrix, {&input, matrix.inputs}, {}, 1, outputs);
  if (!layer.has_attributes()) {
    full_tags_.assign(outputs, outputs + network_.inventory.size(coarse));
    return full_tags_;
  }
  std::vector<int32_t> scores = {0};
  scores.insert(scores.end(), outputs, outputs + layer.output.outputs());
  for (const auto [left, right] : layer.partial_sums)
    scores.push_back(scores[left] + scores[right]);
  full_tags_.clear();
  for (const auto [left, right] : layer.tags) full_tags_.push_back(scores[left] + scores[right]);
  return full_tags_;
}

}  // namespace pydfs
