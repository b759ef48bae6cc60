#include "parse/labeller.h"

#include <algorithm>
#include <limits>

namespace pydfs {
namespace {

constexpr int16_t kLowest = std::numeric_limits<int16_t>::min();

I16x16 greater_of(const I16x16& a, const I16x16& b) { return a > b ? a : b; }
I16x16 lesser_of(const I16x16& a, const I16x16& b) { return a < b ? a : b; }

int16_t greatest(const I16x16& vector) {
  int16_t values[kLabelsPerVector], top = kLowest;
  store(values, vector);
#pragma GCC unroll 1
  for (int16_t value : values) top = std::max(top, value);
  return top;
}

struct Leader {
  int label;
  int32_t lead;
};

Leader find_leader(const int16_t* scores, int16_t size) {
  I16x16 labels = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  I16x16 first = I16x16{} + kLowest, second = first, leaders = labels;
  const I16x16 lowest = first;
  for (int at = 0; at < size; at += kLabelsPerVector, labels += kLabelsPerVector) {
    const I16x16 score = labels < size ? load<I16x16>(scores + at) : lowest;
    leaders = score > first ? labels : leaders;
    second = greater_of(second, lesser_of(first, score));
    first = greater_of(first, score);
  }
  const int16_t top = greatest(first);
  const auto label = static_cast<int16_t>(-greatest(first == top ? -leaders : lowest));
  return {label, top - greatest(leaders == label ? second : first)};
}

}  // namespace

void Labeller::label(const Model& model, const Context& context, Span<const int> heads,
                     int32_t margin) {
  start(model, context, heads);
  const std::vector<Group>& groups = model.groups(kLabelGroup);
  for (size_t stage = 0; stage < groups.size() && !open_.empty(); ++stage) {
    add_group(groups[stage], context);
    if (margin != Thresholds::kOff || stage + 1 == groups.size()) settle(margin);
  }
}

void Labeller::start(const Model& model, const Context& context, Span<const int> heads) {
  row_size_ = model.labels().row_size(kLabelGroup);
  labels_.resize(heads.size());
  menus_.resize(heads.size());
  scores_.assign(heads.size() * row_size_, 0);
  open_.resize(heads.size());
  size_t count = 0;
  for (int word = 1; word < static_cast<int>(heads.size()); ++word) {
    menus_[word] = model.labels().menu(context.tag_classes()[word], heads[word], word);
    labels_[word] = menus_[word][0];
    open_[count] = make_arc(heads[word], word);
    count += menus_[word].size() > 1;
  }
  open_.resize(count);
}

const uint32_t* Labeller::add_group(const Group& group, const Context& context) {
  const size_t count = open_.size();
  uint16_t* words = room_for(open_words_, count);
  uint16_t* heads = room_for(open_heads_, count);
  for (size_t i = 0; i < count; ++i) {
    words[i] = open_[i].word[kModifierRole];
    heads[i] = open_[i].word[kHeadRole];
  }
  group.compute_keys(context, kModifierRole, {words, count}, keys_);
  group.compute_keys(context, kHeadRole, {heads, count}, keys_);
  const uint32_t* indices = group.indices(context, keys_, open_, scratch_);
  const size_t templates = group.size(), stride = group.stride(), row_size = row_size_;
  const int16_t* weights = group.weights().data();
  vectorised([&] {
    for (size_t at = 0; at < count * stride; ++at) {
      __builtin_prefetch(weights + indices[at]);
      __builtin_prefetch(weights + indices[at] + kLabelsPerVector - 1);
    }
    for (size_t i = 0; i < count; ++i) {
      int16_t* scores = &scores_[words[i] * row_size];
      for (size_t at = 0; at < menus_[words[i]].size(); at += kLabelsPerVector) {
        auto sum = load<U16x16>(scores + at);
        for (size_t lane = 0; lane < templates; ++lane) {
          sum += load<U16x16>(weights + indices[i * stride + lane] + at);
        }
        store(scores + at, sum);
      }
    }
  });
  return indices;
}

void Labeller::settle(int32_t margin) {
  size_t kept = 0;
  vectorised([&] {
    for (const Part arc : open_) {
      const int word = arc.modifier();
      const Leader leader = find_leader(scores(word), static_cast<int16_t>(menus_[word].size()));
      labels_[word] = menus_[word][leader.label];
      open_[kept] = arc;
      kept += leader.lead < margin;
    }
  });
  open_.resize(kept);
}

}  // namespace pydfs
