// A linear classifier with dynamic feature selection, used for labels, tags and token boundaries.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "features/group.h"

namespace pydfs {

constexpr int kClassesPerVector = 16;
constexpr size_t kMaxClasses = 4096;

inline uint32_t row_size_for(size_t classes) {
  const size_t vectors = std::max<size_t>((classes + kClassesPerVector - 1) / kClassesPerVector, 1);
  return static_cast<uint32_t>(vectors * kClassesPerVector);
}

// Scores each word's classes one template group at a time, and stops early for a word once one
// class leads by the margin.
class StagedClassifier {
 public:
  static constexpr int32_t kEveryGroup = std::numeric_limits<int32_t>::max();

  // Sees the open words after each group, with the index of each one's rows.
  class Observer {
   public:
    virtual ~Observer() = default;
    virtual void scored(const StagedClassifier& classifier, size_t stage,
                        const uint32_t* indices) = 0;
  };
  void set_observer(Observer* observer) { observer_ = observer; }

  void start(size_t words, uint32_t row_size);
  // The word is the part's modifier. With one class there is nothing to do.
  void add(Part part, size_t classes) {
    const int word = part.modifier();
    choices_[word] = 0;
    sizes_[word] = static_cast<int16_t>(classes);
    std::fill_n(&scores_[word * row_size_], kClassesPerVector, 0);
    if (classes > kClassesPerVector)
      std::fill_n(&scores_[word * row_size_], row_size_for(classes), 0);
    open_[open_count_] = part;
    open_count_ += classes > 1;
  }
  void add(int word, size_t classes) { add(make_part(0, word, 0, 0), classes); }
  void rule_out(int word, size_t choice) { scores_[word * row_size_ + choice] = -48 * kScoreUnit; }

  // `chosen(word)` is called whenever a word's choice may have changed, for later groups to see.
  template <class Chosen>
  void choose(const std::vector<Group>& groups, const Context& context, int32_t margin,
              Chosen chosen) {
    for (size_t stage = 0; stage < groups.size() && open_count_ > 0; ++stage) {
      const uint32_t* indices = add_group(groups[stage], context);
      if (observer_) observer_->scored(*this, stage, indices);
      if (margin == kEveryGroup && stage + 1 < groups.size()) continue;
      find_leaders();
      size_t kept = 0;
      for (const Part part : open()) {
        chosen(part.modifier());
        open_[kept] = part;
        kept += leads_[part.modifier()] < margin;
      }
      open_count_ = kept;
    }
  }

  // After `choose`, these are the words whose best class never led by the margin.
  Span<const Part> open() const { return {open_.data(), open_count_}; }
  int choice(int word) const { return choices_[word]; }
  int32_t lead(int word) const { return leads_[word]; }
  int runner_up(int word) const;
  Span<const int16_t> scores(int word) const {
    return {&scores_[word * row_size_], static_cast<size_t>(sizes_[word])};
  }

 private:
  const uint32_t* add_group(const Group& group, const Context& context);
  void find_leaders();

  Observer* observer_ = nullptr;
  size_t row_size_ = 0, open_count_ = 0;
  std::vector<Part> open_;
  std::vector<int16_t> scores_, sizes_;
  std::vector<int32_t> choices_, leads_;
  GroupScratch scratch_;
};

}  // namespace pydfs
