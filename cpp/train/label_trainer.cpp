#include "parse/labeller.h"
#include "train/trainers.h"

namespace pydfs {

// On gold trees, each group on top of those before it, by a softmax over the labels.
Archive train_labels(const Model& blank, const Sample& sample, const Schedule& schedule) {
  constexpr float kRate = 0.15f;
  constexpr double kDropout = 0.2;
  Model model = blank;
  Learners learners(model, kLabelGroup, kRate);
  const std::vector<int> places = sample.label_places(model.labels().names());
  std::vector<int32_t> scores;
  std::vector<float> gradients(model.labels().row_size(kLabelGroup));
  Context context;
  Labeller labeller;

  return learners.run(sample, schedule, kDropout, [&](const Example& example) {
    const std::vector<int> heads = heads_or_root(example);
    context.load(example.words, model.tags());
    context.read_tree(heads);
    labeller.start(model, context, heads);
    for (size_t stage = 0; stage < model.groups(kLabelGroup).size(); ++stage) {
      const Group& group = model.groups(kLabelGroup)[stage];
      const uint32_t* indices = labeller.add_group(group, context);
      for (const Part& arc : labeller.open()) {
        const uint32_t* rows = std::exchange(indices, indices + group.stride());
        const int gold = example.labels[arc.modifier()];
        if (gold == kNoLabel) continue;
        const Span<const int16_t> menu = labeller.menu(arc.modifier());
        const size_t right = std::find(menu.begin(), menu.end(), places[gold]) - menu.begin();
        if (right == menu.size()) continue;
        scores.assign(labeller.scores(arc.modifier()),
                      labeller.scores(arc.modifier()) + menu.size());
        softmax_gradient(scores, right, gradients.data());
        for (uint32_t label = 0; label < menu.size(); ++label) {
          if (std::abs(gradients[label]) < kNegligibleGradient) continue;
          for (size_t lane = 0; lane < group.size(); ++lane) {
            learners[stage].step(rows[lane] + label, gradients[label]);
          }
        }
      }
      labeller.settle(10 * kScoreUnit);
    }
  });
}

}  // namespace pydfs
