#include "features/staged_classifier.h"

#include <algorithm>

#include "base/prefetch.h"

namespace pydfs {
namespace {

constexpr int16_t kLowest = std::numeric_limits<int16_t>::min();

I16x16 greater_of(const I16x16& a, const I16x16& b) { return a > b ? a : b; }
I16x16 lesser_of(const I16x16& a, const I16x16& b) { return a < b ? a : b; }

int16_t greatest(const I16x16& vector) {
  int16_t values[kClassesPerVector], top = kLowest;
  store(values, vector);
#pragma GCC unroll 1
  for (int16_t value : values) top = std::max(top, value);
  return top;
}

struct Leader {
  int choice;
  int32_t lead;
};

Leader find_leader(const int16_t* scores, int16_t size) {
  I16x16 classes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  I16x16 first = I16x16{} + kLowest, second = first, leaders = classes;
  const I16x16 lowest = first;
  for (int at = 0; at < size; at += kClassesPerVector, classes += kClassesPerVector) {
    const I16x16 score = classes < size ? load<I16x16>(scores + at) : lowest;
    leaders = score > first ? classes : leaders;
    second = greater_of(second, lesser_of(first, score));
    first = greater_of(first, score);
  }
  const int16_t top = greatest(first);
  const auto choice = static_cast<int16_t>(-greatest(first == top ? -leaders : lowest));
  return {choice, top - greatest(leaders == choice ? second : first)};
}

}  // namespace

void StagedClassifier::start(size_t words, uint32_t row_size) {
  row_size_ = row_size;
  open_count_ = 0;
  room_for(scores_, (words + 1) * row_size);
  room_for(open_, words + 1);
  room_for(sizes_, words + 1);
  room_for(choices_, words + 1);
  room_for(leads_, words + 1);
}

const uint32_t* StagedClassifier::add_group(const Group& group, const Context& context) {
  const uint32_t* indices = group.indices(context, open(), scratch_);
  const size_t templates = group.size(), stride = group.stride();
  const Weight* weights = group.weights().data();
  const auto unit = static_cast<uint16_t>(group.unit());
  vectorised([&] {
    for (size_t at = 0; at < open_count_ * stride; ++at) prefetch_line(weights + indices[at]);
    for (size_t i = 0; i < open_count_; ++i) {
      const int word = open_[i].modifier();
      const uint32_t* rows = indices + i * stride;
      for (int at = 0; at < sizes_[word]; at += kClassesPerVector) {
        U16x16 sum = {};
        for (size_t lane = 0; lane < templates; ++lane)
          sum += load_widened(weights + rows[lane] + at);
        int16_t* scores = &scores_[word * row_size_ + at];
        store(scores, load<U16x16>(scores) + sum * unit);
      }
    }
  });
  return indices;
}

void StagedClassifier::find_leaders() {
  vectorised([&] {
    for (const Part part : open()) {
      const int word = part.modifier();
      const Leader leader = find_leader(&scores_[word * row_size_], sizes_[word]);
      choices_[word] = leader.choice;
      leads_[word] = leader.lead;
    }
  });
}

int StagedClassifier::runner_up(int word) const {
  const Span<const int16_t> all = scores(word);
  int best = choices_[word] == 0;
  for (int other = 0; other < sizes_[word]; ++other) {
    if (other != choices_[word] && all[other] > all[best]) best = other;
  }
  return best;
}

}  // namespace pydfs
