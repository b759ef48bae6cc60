#pragma once

#include <cstdint>
#include <vector>

#include "features/chooser.h"
#include "parse/model.h"

namespace pydfs {

// Labels a finished tree.
class Labeller {
 public:
  // `context` must have read `heads`.
  void label(const Model& model, const Context& context, Span<const int> heads, int32_t margin) {
    const auto menu = [&](int word) {
      return model.labels().menu(context.tag_classes()[word], heads[word], word);
    };
    const int words = context.words();
    chooser_.start(words, model.labels().row_size(kLabelGroup));
    for (int word = 1; word <= words; ++word)
      chooser_.add(make_arc(heads[word], word), menu(word).size());
    chooser_.choose(model.groups(kLabelGroup), context, margin, [](int) {});
    labels_.resize(words + 1);
    for (int word = 1; word <= words; ++word) labels_[word] = menu(word)[chooser_.choice(word)];
  }

  // For each word; entry 0 is unused.
  Span<const int> labels() const { return labels_; }
  Chooser& chooser() { return chooser_; }

 private:
  Chooser chooser_;
  std::vector<int> labels_;
};

}  // namespace pydfs
