#include "train/sparse/sentence_parser.h"
#include "train/sparse/trainers.h"

namespace pydfs {
namespace {

constexpr float kArcRate = 0.1f;
constexpr int32_t kArcMargin = 6 * kScoreUnit;  // Later groups learn only on the arcs within it.

// Each group learns on top of those before it, by a softmax over each word's surviving heads. So
// every prefix of the groups is a parser, and a lead means the same at every stage.
class ArcTrainer : public Observer {
 public:
  ArcTrainer(const SparseScorer& scorer, Learners& learners)
      : scorer_(scorer), learners_(learners) {}

  Example example;

  void scored(const Batch& batch, size_t stage) override {
    const Arcs& arcs = batch.arcs;
    gradients_.assign(arcs.open().size(), 0);
    for (const int word : arcs.open_words()) {
      const int begin = arcs.open_range(word).begin, end = arcs.open_range(word).end;
      const auto place_of = [&](int head) {
        const Part* open = arcs.open().data();
        return static_cast<int>(
            std::find_if(open + begin, open + end, [&](Part arc) { return arc.head() == head; }) -
            open);
      };
      const int place = place_of(example.heads[word]);
      if (place == end) continue;
      softmax_gradient({arcs.open_scores() + begin, size_t(end - begin)}, place - begin,
                       &gradients_[begin]);
      // A soft target: the teacher's second choice takes its share.
      if (const int rival = place_of(example.rivals[word].head); rival != end) {
        const float share = example.rivals[word].percent / 100.0f;
        gradients_[place] += share;
        gradients_[rival] -= share;
      }
    }
    learners_[stage].step(scorer_.context(batch), arcs.open(), gradients_);
  }

 private:
  const SparseScorer& scorer_;
  Learners& learners_;
  std::vector<float> gradients_;
};

}  // namespace

Archive train_arcs(const SparseModel& blank, const Sample& sample, const Schedule& schedule) {
  size_t templates = 0;
  for (const Group& group : blank.groups(kArcGroup)) templates += group.size();
  SparseModel model = blank.with_first_templates(templates);
  Learners learners(model.mutable_groups(kArcGroup), kArcGroup, kArcRate);
  SparseScorer scorer(model);
  ArcTrainer trainer(scorer, learners);
  SentenceParser parser(scorer);
  Thresholds thresholds(model.groups(kArcGroup).size());
  std::fill(thresholds.margins.begin(), thresholds.margins.end(), kArcMargin);
  // Without more dropout, the last groups of a large set would only memorize the sentences.
  const double dropout = std::clamp(double(templates) / 800 - 0.06, 0.1, 0.3);
  return learners.run(sample, schedule, dropout, [&](const Example& example) {
    trainer.example = example;
    parser.find_heads(example.words, thresholds, &trainer);
  });
}

}  // namespace pydfs
