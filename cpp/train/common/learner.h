// Online learning. The parser reads the same 8-bit tables as it does in use, and a learner
// keeps them in step with its own precise weights.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deque>
#include <functional>
#include <random>
#include <vector>

#include "features/stored_groups.h"
#include "train/common/corpus.h"

namespace pydfs {

constexpr float kNegligibleGradient = 0.012f;  // Smaller ones are not worth their cache misses.

struct Schedule {
  uint64_t seed;
  int epochs;
  double dropout_scale;                  // Plenty of data needs less dropout.
  std::function<void(size_t)> progress;  // is told of words done; it may throw to stop training
};

// The engine's output is fixed by the standard, but that of its distributions is not.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}
  size_t below(size_t limit) { return engine_() % limit; }
  bool chance(double probability) { return double(engine_() >> 11) * 0x1p-53 < probability; }

 private:
  std::mt19937_64 engine_;
};

// Averaged AdaGrad on one group's table.
class Learner {
 public:
  Learner(Group& group, GroupKind kind, size_t number, float rate);
  const Group& group() const { return group_; }

  // Starts a sentence, with each template left out of it by this chance.
  void begin_sentence(double dropout, Random& random);

  void step(uint32_t index, float gradient) {
    if (index < reserved_) return;
    Slot& slot = slots_[index];
    slot.squares += gradient * gradient;
    const float wanted = slot.weight - rate_ * gradient / std::sqrt(slot.squares + kSmoothing);
    const float change = std::clamp(wanted, -largest_, largest_) - slot.weight;
    slot.weight += change;
    slot.weighted_changes += change * time_;
    table_[index] = quantize(slot.weight);
  }
  // Steps every template of the parts whose gradient is worth the time.
  void step(const Context& context, Span<const Part> parts, Span<const float> gradients);

  // Stores the averaged weights, scaled to make up for dropout.
  void finish(Archive& archive) const;

 private:
  static constexpr float kSmoothing = 0.1f;
  struct Slot {
    float weight, squares, weighted_changes;
  };
  Weight quantize(float weight) const {
    return static_cast<Weight>(weight * per_nat_ + std::copysign(0.5f, weight));
  }

  Group& group_;
  std::string name_;
  float rate_, per_nat_, largest_, time_ = 0, kept_ = 1;
  uint64_t sentences_ = 0;
  size_t reserved_;
  std::vector<Slot> slots_;
  std::vector<Weight> table_;
  std::vector<Part> parts_;
  std::vector<float> gradients_;
  GroupScratch scratch_;
};

// Learners for all the groups of one kind, which share one loop over the data.
class Learners {
 public:
  Learners(std::vector<Group>& groups, GroupKind kind, float rate);
  Learner& operator[](size_t number) { return learners_[number]; }

  // In each epoch, calls `learn` on the numbers up to `count`, shuffled; it returns how many words
  // it took. Gives the trained tables.
  Archive run(size_t count, const Schedule& schedule, double dropout,
              const std::function<size_t(size_t, Random&)>& learn);
  // The same over sentences for the parser, some of them with predicted tags.
  Archive run(const Sample& sample, const Schedule& schedule, double dropout,
              const std::function<void(const Example&)>& learn);

 private:
  std::deque<Learner> learners_;
};

// Sets each gradient to the softmax of its score, less one at `gold`.
void softmax_gradient(Span<const int32_t> scores, size_t gold, float* gradients);

// Heads for tree atoms to read, with the root standing in for those not annotated.
std::vector<int> heads_or_root(const Example& example);

}  // namespace pydfs
