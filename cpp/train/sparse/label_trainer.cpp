#include "sparse/labeller.h"
#include "train/common/choice_trainer.h"
#include "train/sparse/trainers.h"

namespace pydfs {

// On gold trees.
Archive train_labels(const SparseModel& blank, const Sample& sample, const Schedule& schedule) {
  constexpr float kRate = 0.15f;
  SparseModel model = blank;
  Learners learners(model.mutable_groups(kLabelGroup), kLabelGroup, kRate);
  const std::vector<int> places = sample.label_places(model.label_names());
  Context context;
  Span<const int> labels;
  std::vector<int> heads;
  ChoiceTrainer trainer(learners, [&](int word) {
    const auto menu = model.labels().menu(context.tag_classes()[word], heads[word], word);
    if (labels[word] == kNoLabel) return menu.size();
    return static_cast<size_t>(std::find(menu.begin(), menu.end(), places[labels[word]]) -
                               menu.begin());
  });
  std::vector<int16_t> chosen;
  Labeller labeller;
  labeller.chooser().set_observer(&trainer);
  return learners.run(sample, schedule, ChoiceTrainer::kDropout, [&](const Example& example) {
    heads = heads_or_root(example);
    labels = example.labels;
    context.load(example.words, model.tags());
    context.read_tree(heads);
    labeller.label(model, context, heads, ChoiceTrainer::kMargin, chosen);
  });
}

}  // namespace pydfs
