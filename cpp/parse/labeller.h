#pragma once

#include <cstdint>
#include <vector>

#include "parse/model.h"

namespace pydfs {

// Labels a finished tree group by group, and leaves an arc as soon as one label is well ahead.
class Labeller {
 public:
  // `context` must have read `heads`.
  void label(const Model& model, const Context& context, Span<const int> heads, int32_t margin);
  // For each word; entry 0 is unused.
  Span<const int> labels() const { return labels_; }

  // The steps of `label`, for training to take one at a time.
  void start(const Model& model, const Context& context, Span<const int> heads);
  const uint32_t* add_group(const Group& group, const Context& context);
  void settle(int32_t margin);
  Span<const Part> open() const { return open_; }
  Span<const int16_t> menu(int word) const { return menus_[word]; }
  const int16_t* scores(int word) const { return &scores_[word * row_size_]; }

 private:
  size_t row_size_ = 0;
  std::vector<Part> open_;
  std::vector<Span<const int16_t>> menus_;
  std::vector<uint16_t> open_words_, open_heads_;
  std::vector<int16_t> scores_;
  std::vector<int> labels_;
  Keys keys_;
  IndexScratch scratch_;
};

}  // namespace pydfs
