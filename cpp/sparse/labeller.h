#pragma once

#include <cstdint>
#include <vector>

#include "features/chooser.h"
#include "sparse/sparse_model.h"

namespace pydfs {

// Labels a finished tree.
class Labeller {
 public:
  // `context` must have read `heads`. Both those and `labels` go by position.
  void label(const SparseModel& model, const Context& context, Span<const int> heads,
             int32_t margin, std::vector<int16_t>& labels) {
    chooser_.start(context.last_word(), model.labels().row_size(kLabelGroup));
    room_for(menus_, heads.size());
    for (const int word : context.word_positions()) {
      const int head = heads[word] & mask_if(!context.is_root(heads[word]));
      const auto menu = model.labels().menu(context.tag_classes()[word], head, word);
      menus_[word] = menu.data();
      chooser_.add(make_arc(heads[word], word), menu.size());
    }
    chooser_.choose(model.groups(kLabelGroup), context, margin, [](int) {});
    room_for(labels, heads.size());
    for (const int word : context.word_positions())
      labels[word] = menus_[word][chooser_.choice(word)];
  }

  // After `label`, into a row with a place for each of the model's labels.
  void copy_scores(int word, Span<int16_t> row) const {
    const Span<const int16_t> scores = chooser_.scores(word);
    for (size_t at = 0; at < scores.size(); ++at) row[menus_[word][at]] = scores[at];
  }

  Chooser& chooser() { return chooser_; }

 private:
  Chooser chooser_;
  std::vector<const int16_t*> menus_;
};

}  // namespace pydfs
