#include "parse/parser.h"
#include "train/trainers.h"

namespace pydfs {
namespace {

constexpr float kRate = 0.12f;
constexpr double kDropout = 0.1;
constexpr int32_t kMargin = 6 * kScoreUnit;  // Later groups learn only on the arcs within it.

// Each group learns on top of those before it, by a softmax over each word's surviving heads. So
// every prefix of the groups is a parser, and a lead means the same at every stage.
class ArcTrainer : public Observer {
 public:
  explicit ArcTrainer(Learners& learners) : learners_(learners) {}

  Span<const int> gold;

  void scored(const Parser& parser, size_t stage) override {
    const Arcs& arcs = parser.arcs();
    gradients_.assign(arcs.open().size(), 0);
    for (const int word : arcs.open_words()) {
      const auto [begin, end] = arcs.open_range(word);
      for (int place = begin; place < end; ++place) {
        if (arcs.open()[place].head() != gold[word]) continue;
        softmax_gradient({arcs.open_scores() + begin, size_t(end - begin)}, place - begin,
                         &gradients_[begin]);
      }
    }
    learners_[stage].step(parser.context(), parser.keys(stage), arcs.open(), gradients_);
  }

 private:
  Learners& learners_;
  std::vector<float> gradients_;
};

}  // namespace

Archive train_arcs(const Model& blank, const Sample& sample, const Schedule& schedule) {
  size_t templates = 0;
  for (const Group& group : blank.groups(kArcGroup)) templates += group.size();
  Model model = blank.with_first_templates(templates);
  Learners learners(model, kArcGroup, kRate);
  ArcTrainer trainer(learners);
  Parser parser(model);
  Thresholds thresholds(model.groups(kArcGroup).size());
  std::fill(thresholds.margins.begin(), thresholds.margins.end(), kMargin);
  return learners.run(sample, schedule, kDropout, [&](const Example& example) {
    trainer.gold = example.heads;
    parser.find_heads({example.words, {}, {}, &trainer}, thresholds);
  });
}

}  // namespace pydfs
