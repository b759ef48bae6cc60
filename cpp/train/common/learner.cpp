#include "train/common/learner.h"

#include <numeric>

#include "base/prefetch.h"

namespace pydfs {
namespace {

// How often a sentence comes with predicted tags. More would cost a small treebank accuracy on
// given tags, and gain it next to nothing on predicted ones.
constexpr double kGuessedIfGold = 0.2, kGuessedIfModelLabelled = 0.7;
constexpr size_t kWordsPerReport = 4096;

// The templates of a large arc group overlap, so each takes smaller steps. Tree templates see
// only the arcs still in doubt, and need theirs.
float rate_of(const Group& group, GroupKind kind, float rate) {
  if (kind != kArcGroup) return rate;
  const auto size = static_cast<float>(group.size());
  return rate * (group.reads_tree() ? 0.83f : std::min(std::sqrt(8 / size), 11 / size));
}

}  // namespace

Learner::Learner(Group& group, GroupKind kind, size_t number, float rate)
    : group_(group),
      name_(table_name(kind, number)),
      rate_(rate_of(group_, kind, rate)),
      per_nat_(static_cast<float>(kScoreUnit / group.unit())),
      largest_(127 / per_nat_),
      reserved_(group_.reserved_slots()),
      slots_(group_.table_size()),
      table_(group_.table_size()) {
  group_.set_weights(table_);
}

void Learner::begin_sentence(double dropout, Random& random) {
  time_ = static_cast<float>(sentences_++);
  kept_ = static_cast<float>(1 - dropout);
  for (size_t lane = 0; lane < group_.size(); ++lane)
    group_.set_active(lane, !random.chance(dropout));
}

void Learner::step(const Context& context, Span<const Part> parts, Span<const float> gradients) {
  parts_.clear();
  gradients_.clear();
  for (size_t part = 0; part < parts.size(); ++part) {
    if (std::abs(gradients[part]) < kNegligibleGradient) continue;
    parts_.push_back(parts[part]);
    gradients_.push_back(gradients[part]);
  }
  const uint32_t* indices = group_.indices(context, parts_, scratch_);
  const size_t stride = group_.stride();
  for (size_t part = 0; part < parts_.size(); ++part, indices += stride) {
    if (part + 1 < parts_.size()) {
      for (size_t lane = 0; lane < stride; ++lane) prefetch_line(&slots_[indices[stride + lane]]);
    }
    const float gradient = gradients_[part];
    size_t lane = 0;
    for (; lane < group_.single_weights(); ++lane) step(indices[lane], gradient);
    if (lane == group_.size()) continue;
    const I8x16 between = context.classes_between(parts_[part]);
    for (int tag = 0; tag < kBetweenClasses; ++tag) {
      if (!between[tag]) continue;
      for (size_t row = lane; row < group_.size(); ++row) step(indices[row] + tag, gradient);
    }
  }
}

void Learner::finish(Archive& archive) const {
  std::vector<Weight> table(slots_.size());
  for (size_t index = 0; index < table.size(); ++index) {
    const Slot& slot = slots_[index];
    table[index] = quantize(std::clamp(kept_ * (slot.weight - slot.weighted_changes / (time_ + 1)),
                                       -largest_, largest_));
  }
  archive.put(name_, std::move(table));
}

Learners::Learners(std::vector<Group>& groups, GroupKind kind, float rate) {
  for (size_t number = 0; number < groups.size(); ++number)
    learners_.emplace_back(groups[number], kind, number, rate);
}

Archive Learners::run(size_t count, const Schedule& schedule, double dropout,
                      const std::function<size_t(size_t, Random&)>& learn) {
  Random random(schedule.seed);
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  size_t unreported = 0;
  for (int epoch = 0; epoch < schedule.epochs; ++epoch) {
    for (size_t left = count; left > 1; --left)
      std::swap(order[left - 1], order[random.below(left)]);
    for (const size_t number : order) {
      for (Learner& learner : learners_)
        learner.begin_sentence(dropout * schedule.dropout_scale, random);
      unreported += learn(number, random);
      if (unreported >= kWordsPerReport) schedule.progress(std::exchange(unreported, 0));
    }
  }
  schedule.progress(unreported);
  Archive tables;
  for (const Learner& learner : learners_) learner.finish(tables);
  return tables;
}

Archive Learners::run(const Sample& sample, const Schedule& schedule, double dropout,
                      const std::function<void(const Example&)>& learn) {
  const std::vector<Example> examples = sample.examples();
  return run(examples.size(), schedule, dropout, [&](size_t number, Random& random) {
    Example example = examples[number];
    if (random.chance(example.model_labelled ? kGuessedIfModelLabelled : kGuessedIfGold))
      example.words = example.predicted;
    learn(example);
    return example.words.size();
  });
}

void softmax_gradient(Span<const int32_t> scores, size_t gold, float* gradients) {
  constexpr int32_t kVanishing = -12 * kScoreUnit;
  const int32_t top = *std::max_element(scores.begin(), scores.end());
  float total = 0;
  for (size_t at = 0; at < scores.size(); ++at) {
    const int32_t behind = scores[at] - top;
    total += gradients[at] = behind < kVanishing ? 0 : std::exp(float(behind) / kScoreUnit);
  }
  for (size_t at = 0; at < scores.size(); ++at) gradients[at] /= total;
  gradients[gold] -= 1;
}

std::vector<int> heads_or_root(const Example& example) {
  std::vector<int> heads(example.heads.begin(), example.heads.end());
  std::replace(heads.begin(), heads.end(), kNoHead, 0);
  return heads;
}

}  // namespace pydfs
