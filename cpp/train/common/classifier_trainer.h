#pragma once

#include <cmath>
#include <functional>
#include <vector>

#include "features/staged_classifier.h"
#include "train/common/learner.h"

namespace pydfs {

// Observes a classifier, and trains each group on top of those before it by a softmax over classes.
class ClassifierTrainer : public StagedClassifier::Observer {
 public:
  static constexpr float kRate = 0.2f;
  static constexpr double kDropout = 0.2;
  static constexpr int32_t kMargin = 9 * kScoreUnit;  // Later groups learn only within it.

  // `right_class(word)` may be out of range for a word that has nothing to teach.
  ClassifierTrainer(Learners& learners, std::function<size_t(int)> right_class)
      : learners_(learners), right_class_(std::move(right_class)) {}

  void scored(const StagedClassifier& classifier, size_t stage, const uint32_t* indices) override {
    Learner& learner = learners_[stage];
    const size_t templates = learner.group().size(), stride = learner.group().stride();
    for (const Part& part : classifier.open()) {
      const uint32_t* rows = std::exchange(indices, indices + stride);
      const Span<const int16_t> scores = classifier.scores(part.modifier());
      const size_t right = right_class_(part.modifier());
      if (right >= scores.size()) continue;
      scores_.assign(scores.begin(), scores.end());
      softmax_gradient(scores_, right, room_for(gradients_, scores.size()));
      for (uint32_t choice = 0; choice < scores.size(); ++choice) {
        if (std::abs(gradients_[choice]) < kNegligibleGradient) continue;
        for (size_t lane = 0; lane < templates; ++lane)
          learner.step(rows[lane] + choice, gradients_[choice]);
      }
    }
  }

 private:
  Learners& learners_;
  std::function<size_t(int)> right_class_;
  std::vector<int32_t> scores_;
  std::vector<float> gradients_;
};

}  // namespace pydfs
