#pragma once

#include <cstdint>
#include <vector>

#include "features/staged_classifier.h"
#include "sparse/sparse_model.h"

namespace pydfs {

// Labels a finished tree.
class Labeller {
 public:
  // `context` must have read `heads`. Both those and `labels` go by position.
  void label(const SparseModel& model, const Context& context, Span<const int> heads,
             int32_t margin, std::vector<int16_t>& labels) {
    classifier_.start(context.last_word(), model.labels().row_size(kLabelGroup));
    room_for(label_lists_, heads.size());
    for (const int word : context.word_positions()) {
      const int head = heads[word] & mask_if(!context.is_root(heads[word]));
      const auto label_list = model.labels().label_list(context.tag_classes()[word], head, word);
      label_lists_[word] = label_list.data();
      classifier_.add(make_arc(heads[word], word), label_list.size());
    }
    classifier_.choose(model.groups(kLabelGroup), context, margin, [](int) {});
    room_for(labels, heads.size());
    for (const int word : context.word_positions())
      labels[word] = label_lists_[word][classifier_.choice(word)];
  }

  // After `label`, into a row with a place for each of the model's labels.
  void copy_scores(int word, Span<int16_t> row) const {
    const Span<const int16_t> scores = classifier_.scores(word);
    for (size_t at = 0; at < scores.size(); ++at) row[label_lists_[word][at]] = scores[at];
  }

  StagedClassifier& classifier() { return classifier_; }

 private:
  StagedClassifier classifier_;
  std::vector<const int16_t*> label_lists_;
};

}  // namespace pydfs
