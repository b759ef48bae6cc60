#include "train/sparse/sentence_parser.h"
#include "train/sparse/trainers.h"

namespace pydfs {
namespace {

constexpr float kSiblingRate = 0.03f;
constexpr double kDropout = 0.2, kArcDropout = 0.5;
constexpr int32_t kCostOfWrongHead = 4 * kScoreUnit;
constexpr int32_t kSiblingMargin = 7 * kScoreUnit;  // Siblings learn only on the arcs within it.

// A structured hinge: the best tree with the most gold arcs should beat every other tree by a
// margin for each wrong head.
class SiblingTrainer : public SparseScorer {
 public:
  SiblingTrainer(const SparseModel& model, Learners& learners)
      : SparseScorer(model), learners_(learners) {}

  Span<const int> gold;

  void score_siblings(const Batch& batch, Span<SentenceGraph> graphs) override {
    SparseScorer::score_siblings(batch, graphs);
    if (graphs.empty()) return;
    const Graph<int32_t>& scored = graphs[0].graph;
    graph_ = scored;
    by_place_.assign(graph_.siblings.size(), 0);
    if (!count_best_tree(scored, kCostOfWrongHead, 1)) return;
    count_best_tree(scored, -kMaxLead, -1);
    const SiblingScorer& scorer = siblings();
    gradients_.clear();
    for (int place : scorer.places()) gradients_.push_back(by_place_[place]);
    for (size_t group = 0; group < model().groups(kSiblingGroup).size(); ++group) {
      learners_[group].step(context(batch), scorer.parts(), gradients_);
    }
  }

 private:
  // Decodes with `bonus` on each wrong arc, and adds `sign` to the parts of that tree.
  bool count_best_tree(const Graph<int32_t>& scored, int32_t bonus, float sign) {
    for (int id = 0; id < graph_.size(); ++id) {
      auto& arc = graph_.arcs[id];
      const bool wrong = gold[arc.modifier] != kNoHead && gold[arc.modifier] != arc.head;
      arc.score = scored.arcs[id].score + (wrong ? bonus : 0);
    }
    if (!eisner_.decode(graph_, model().style().single_root, tree_)) return false;
    for (int word = 1; word <= graph_.words; ++word) {
      // Listed from the nearest sibling inwards, so the first in the tree is the one.
      for (int at = graph_.first_sibling[tree_[word]];; ++at) {
        const int inner = graph_.siblings[at].inner;
        if (inner != kNoArc && tree_[graph_.arcs[inner].modifier] != inner) continue;
        by_place_[at] += sign;
        break;
      }
    }
    return true;
  }

  Learners& learners_;
  Graph<int32_t> graph_;
  Eisner<int32_t> eisner_;
  std::vector<int> tree_;
  std::vector<float> by_place_, gradients_;
};

}  // namespace

Archive train_siblings(const SparseModel& first_order, const Sample& sample,
                       const Schedule& schedule) {
  SparseModel model = first_order;
  Learners learners(model.mutable_groups(kSiblingGroup), kSiblingGroup, kSiblingRate);
  SiblingTrainer trainer(model, learners);
  SentenceParser parser(trainer);
  Random random(schedule.seed);
  Thresholds thresholds(model.groups(kArcGroup).size());
  std::fill(thresholds.margins.begin(), thresholds.margins.end(), kSiblingMargin);
  return learners.run(sample, schedule, kDropout, [&](const Example& example) {
    // The arc groups have memorized these sentences; dropout makes them err as on new text.
    for (size_t number = 0; number < thresholds.margins.size(); ++number) {
      Group& group = model.mutable_groups(kArcGroup)[number];
      for (size_t lane = 0; lane < group.size(); ++lane)
        group.set_active(lane, !random.chance(kArcDropout));
    }
    trainer.gold = example.heads;
    parser.find_heads(example.words, thresholds);
  });
}

}  // namespace pydfs
