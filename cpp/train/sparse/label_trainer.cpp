#include "sparse/labeller.h"
#include "train/common/classifier_trainer.h"
#include "train/sparse/trainers.h"

namespace pydfs {

// The labeller is trained on gold trees.
Archive train_labels(const SparseModel& blank, const Sample& sample, const Schedule& schedule) {
  constexpr float kRate = 0.15f;
  SparseModel model = blank;
  Learners learners(model.mutable_groups(kLabelGroup), kLabelGroup, kRate);
  const std::vector<int> places = sample.label_places(model.label_names());
  Context context;
  Span<const int> labels;
  std::vector<int> heads;
  ClassifierTrainer trainer(learners, [&](int word) {
    const auto label_list =
        model.labels().label_list(context.tag_classes()[word], heads[word], word);
    if (labels[word] == kNoLabel) return label_list.size();
    return static_cast<size_t>(
        std::find(label_list.begin(), label_list.end(), places[labels[word]]) - label_list.begin());
  });
  std::vector<int16_t> chosen;
  Labeller labeller;
  labeller.classifier().set_observer(&trainer);
  return learners.run(sample, schedule, ClassifierTrainer::kDropout, [&](const Example& example) {
    heads = heads_or_root(example);
    labels = example.labels;
    context.load(example.words, model.tags());
    context.read_tree(heads);
    labeller.label(model, context, heads, ClassifierTrainer::kMargin, chosen);
  });
}

}  // namespace pydfs
