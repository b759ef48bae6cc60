#include "sparse/vine_pruner.h"

#include <cstdlib>

namespace pydfs {
namespace {

constexpr int kVineBand = VineChart::kBand;
constexpr int32_t kMaxIndexScore = kMaxLead / 2;

}  // namespace

std::pair<int, int> VinePruner::places_of(int head, int modifier) {
  using Chart = VineChart;
  if (head == 0) return {Chart::at(modifier, Chart::kRootHead), -1};
  if (std::abs(head - modifier) <= kVineBand) {
    return {Chart::at(modifier, Chart::short_arc(head, modifier)), -1};
  }
  return {Chart::at(modifier, head < modifier ? Chart::kFarHeadLeft : Chart::kFarHeadRight),
          Chart::at(head, head < modifier ? Chart::kFarModifierRight : Chart::kFarModifierLeft)};
}

void VinePruner::list_indices(Extent sentence, int null_position) {
  const int root = sentence.root, last = sentence.last();
  const uint16_t rightward = distance_code(0, kMaxWholeWords),
                 leftward = distance_code(kMaxWholeWords, 0);
  for (int word = root + 1; word <= last; ++word) {
    const auto add = [&](int index, Part part) {
      places_.push_back(VineChart::at(word - root, index));
      parts_.push_back(part);
    };
    for (int head = std::max(root + 1, word - kVineBand); head <= std::min(last, word + kVineBand);
         ++head) {
      if (head != word) add(VineChart::short_arc(head, word), make_arc(head, word));
    }
    const bool far_left = word - kVineBand > root + 1, far_right = word + kVineBand < last;
    if (far_left) add(VineChart::kFarHeadLeft, make_part(null_position, word, 0, rightward));
    if (far_right) add(VineChart::kFarHeadRight, make_part(null_position, word, 0, leftward));
    add(VineChart::kRootHead, make_arc(root, word));
    if (far_left) add(VineChart::kFarModifierLeft, make_part(word, null_position, 0, leftward));
    if (far_right) add(VineChart::kFarModifierRight, make_part(word, null_position, 0, rightward));
  }
  ends_.push_back(parts_.size());
}

void VinePruner::score(const SparseModel& model, const Context& context) {
  parts_.clear(), places_.clear(), ends_.clear();
  for (const Extent sentence : context.sentences()) list_indices(sentence, context.null_position());
  const Group& group = model.groups(kVineGroup)[0];
  scores_.assign(parts_.size(), 0);
  group.score(context, parts_, scores_.data(), scratch_);
}

size_t VinePruner::prune(const SparseModel& model, const Context& context, int32_t alpha,
                         Arcs& arcs) {
  score(model, context);
  pruner_.start(arcs);
  size_t part = 0, number = 0;
  for (const Extent sentence : context.sentences()) {
    marginals_.assign(sentence.words * VineChart::kIndices, kImpossible<int32_t>);
    for (const size_t end = ends_[number++]; part < end; ++part) {
      marginals_[places_[part]] = std::clamp(scores_[part], -kMaxIndexScore, kMaxIndexScore);
    }
    chart_.max_marginals(sentence.words, marginals_);
    const auto marginal = [&](int place) {
      const Part& arc = arcs.open()[place];
      const auto [own, head] =
          places_of(arc.head() - sentence.root, arc.modifier() - sentence.root);
      return std::min(marginals_[own], marginals_[head < 0 ? own : head]);
    };
    pruner_.prune_sentence(arcs, sentence, marginals_, alpha, marginal);
  }
  pruner_.finish(arcs);
  return parts_.size();
}

}  // namespace pydfs
