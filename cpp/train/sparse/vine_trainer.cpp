#include "sparse/vine_pruner.h"
#include "train/sparse/trainers.h"

namespace pydfs {

// A softmax over each word's choices of head, and a logistic loss on its far modifiers.
Archive train_vine(const SparseModel& blank, const Sample& sample, const Schedule& schedule) {
  constexpr float kRate = 0.1f;
  SparseModel model = blank;
  Learners learners(model.mutable_groups(kVineGroup), kVineGroup, kRate);
  Context context;
  VinePruner vine;
  std::vector<bool> is_gold;
  std::vector<float> gradients;

  return learners.run(sample, schedule, 0, [&](const Example& example) {
    context.load(example.words, model.tags());
    vine.score(model, context);
    is_gold.assign(example.size() * VineChart::kIndices, false);
    bool complete = true;
    for (int word = 1; word <= example.size(); ++word) {
      complete &= example.heads[word] != kNoHead;
      if (example.heads[word] == kNoHead) continue;
      const auto [own, head] = VinePruner::places_of(example.heads[word], word);
      is_gold[own] = is_gold[head < 0 ? own : head] = true;
    }
    const Span<const int> places = vine.places();
    gradients.assign(places.size(), 0);
    for (size_t at = 0, word_start = 0; at < places.size(); ++at) {
      const int index = places[at] % VineChart::kIndices;
      if (index >= VineChart::kHeadChoices) {
        const float probability = 1 / (1 + std::exp(-float(vine.scores()[at]) / kScoreUnit));
        if (complete || is_gold[places[at]]) gradients[at] = probability - is_gold[places[at]];
        word_start = at + 1;
      } else if (index == VineChart::kRootHead) {  // the last of a word's choices
        const Span<const int32_t> scores = vine.scores().slice(word_start, at + 1 - word_start);
        for (size_t choice = 0; choice < scores.size(); ++choice) {
          if (is_gold[places[word_start + choice]]) {
            softmax_gradient(scores, choice, &gradients[word_start]);
          }
        }
        word_start = at + 1;
      }
    }
    learners[0].step(context, vine.parts(), gradients);
  });
}

}  // namespace pydfs
