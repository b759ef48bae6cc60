#include "decode/vine.h"

#include <algorithm>

#include "decode/graph.h"

namespace pydfs {
namespace {

constexpr int kBand = VineChart::kBand;

// The items that end at a word; the first five kinds have one for each width up to kBand.
enum Item {
  kHeadAtStart = 0,  // Eisner's complete spans,
  kHeadAtEnd = kHeadAtStart + kBand + 1,
  kJoin = kHeadAtEnd + kBand + 1,     // two of them back to back,
  kArcRightward = kJoin + kBand + 1,  // and his incomplete spans.
  kArcLeftward = kArcRightward + kBand + 1,
  kRising = kArcLeftward + kBand + 1,  // The vine so far, with the word on a fragment's left spine,
  kRisen,                              // and after its far modifier on the left, if any.
  kFalling,                            // The same for the right spine.
  kFallen,
  kItems
};

}  // namespace

int VineChart::item(int word, int kind) const { return leaves_ + word * kItems + kind; }

void VineChart::combine(int result, int first, int second) {
  const int32_t score = inside_[first] + inside_[second];
  if (!is_possible(score)) return;
  inside_[result] = std::max(inside_[result], score);
  steps_.push_back({result, first, second});
}

void VineChart::build_short_spans(int end) {
  inside_[item(end, kHeadAtStart)] = inside_[item(end, kHeadAtEnd)] = 0;
  for (int width = 1; width <= std::min(kBand, end - 1); ++width) {
    const int start = end - width, join = item(end, kJoin + width);
    for (int last = start; last < end; ++last) {
      combine(join, item(last, kHeadAtStart + last - start),
              item(end, kHeadAtEnd + end - last - 1));
    }
    combine(item(end, kArcRightward + width), join, at(end, short_arc(start, end)));
    combine(item(end, kArcLeftward + width), join, at(start, short_arc(end, start)));
    for (int last = start; last < end && width < kBand; ++last) {
      combine(item(end, kHeadAtStart + width), item(last + 1, kArcRightward + last + 1 - start),
              item(end, kHeadAtStart + end - last - 1));
      combine(item(end, kHeadAtEnd + width), item(last, kHeadAtEnd + last - start),
              item(end, kArcLeftward + end - last));
    }
  }
}

void VineChart::extend_vine(int word) {
  const int nothing = item(word, kHeadAtStart), reach = std::min(kBand, word - 1);
  combine(item(word, kRising), item(word - 1, kFallen), nothing);
  for (int width = 1; width <= reach; ++width) {
    combine(item(word, kRising), item(word - width, kRisen), item(word, kArcLeftward + width));
    combine(item(word, kFalling), item(word - width, kFallen), item(word, kArcRightward + width));
  }
  for (int extra : {nothing, at(word, kFarModifierLeft)}) {
    combine(item(word, kRisen), item(word, kRising), extra);
  }
  for (int head : {kFarHeadLeft, kFarHeadRight, kRootHead}) {
    combine(item(word, kFalling), item(word, kRisen), at(word, head));
  }
  for (int extra : {nothing, at(word, kFarModifierRight)}) {
    combine(item(word, kFallen), item(word, kFalling), extra);
  }
}

int32_t VineChart::max_marginals(int words, Span<int32_t> scores) {
  leaves_ = words * kIndices;
  inside_.assign(item(words + 1, 0), kImpossible<int32_t>);
  std::copy(scores.begin(), scores.end(), inside_.begin());
  steps_.clear();
  inside_[item(0, kFallen)] = 0;
  for (int word = 1; word <= words; ++word) {
    build_short_spans(word);
    extend_vine(word);
  }
  outside_.assign(inside_.size(), kImpossible<int32_t>);
  outside_[item(words, kFallen)] = 0;
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    const int32_t above = outside_[step->result];
    if (!is_possible(above)) continue;
    outside_[step->first] = std::max(outside_[step->first], above + inside_[step->second]);
    outside_[step->second] = std::max(outside_[step->second], above + inside_[step->first]);
  }
  for (int leaf = 0; leaf < leaves_; ++leaf) scores[leaf] = settled(inside_[leaf] + outside_[leaf]);
  return inside_[item(words, kFallen)];
}

}  // namespace pydfs
