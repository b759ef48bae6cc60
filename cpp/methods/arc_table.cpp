#include "methods/arc_table.h"

#include <stdexcept>

#include "decode/eisner.h"
#include "train/sparse/sentence_parser.h"

namespace pydfs {
namespace {

constexpr size_t kPredictedEvery = 5;  // One sentence in so many has predicted tags.
constexpr size_t kWordPairsAtOnce = 500;

class ArcLister : public Observer {
 public:
  ArcLister(const SparseScorer& scorer, ArcTable& table) : scorer_(scorer), table_(table) {}

  Span<const int> gold;

  void proposed(const Batch& batch) override {
    const Context& context = scorer_.context(batch);
    const int root = table_.roots.back();
    parts_.clear();
    table_.forms.push_back(context.atoms(0)[kAtomForm]);
    for (int word = 1; word <= batch.last_word(); ++word) {
      table_.forms.push_back(context.atoms(word)[kAtomForm]);
      for (auto [arc, end] = batch.arcs.candidates(word); arc < end; ++arc) {
        const int head = batch.arcs.head(arc);
        parts_.push_back(make_arc(head, word));
        table_.heads.push_back(root + head);
        table_.modifiers.push_back(root + word);
        table_.gold.push_back(head == gold[word]);
      }
    }
    add_rows(context);
    table_.roots.push_back(root + batch.last_word() + 1);
    table_.sentence_starts.push_back(static_cast<int32_t>(table_.heads.size()));
  }

 private:
  void add_rows(const Context& context) {
    const std::vector<Group>& groups = scorer_.model().groups(kArcGroup);
    scratch_.resize(groups.size());
    std::vector<const uint32_t*> indices;
    for (const Group& group : groups)
      indices.push_back(group.indices(context, parts_, scratch_[indices.size()]));
    for (size_t part = 0; part < parts_.size(); ++part) {
      const I8x16 between = context.classes_between(parts_[part]);
      size_t first = 0;
      for (size_t number = 0; number < groups.size(); first += groups[number++].table_size()) {
        const Group& group = groups[number];
        for (size_t lane = 0; lane < group.size(); ++lane) {
          const uint32_t index = indices[number][part * group.stride() + lane];
          const bool is_single = lane < group.single_weights();
          for (int tag = 0; tag < (is_single ? 1 : kBetweenClasses); ++tag) {
            if (is_single || between[tag]) table_.columns.push_back(first + index + tag);
          }
        }
      }
      table_.row_starts.push_back(table_.columns.size());
    }
  }

  const SparseScorer& scorer_;
  ArcTable& table_;
  std::vector<Part> parts_;
  std::vector<GroupScratch> scratch_;
};

}  // namespace

ArcTable::ArcTable(const SparseModel& model, const Sample& sample)
    : single_root(model.style().single_root) {
  for (const Group& group : model.groups(kArcGroup)) {
    if (group.reads_tree()) throw std::invalid_argument("an arc template reads the tree");
  }
  SparseScorer scorer(model);
  SentenceParser parser(scorer);
  ArcLister lister(scorer, *this);
  const Thresholds thresholds(model.stages());
  for (const Example& example : sample.examples()) {
    lister.gold = example.heads;
    parser.find_heads(roots.size() % kPredictedEvery ? example.words : example.predicted,
                      thresholds, &lister);
  }
}

std::vector<int8_t> ArcTable::best_trees(size_t first, size_t last,
                                         Span<const double> scores) const {
  const int offset = sentence_starts.at(first);
  if (scores.size() != size_t(sentence_starts.at(last) - offset))
    throw std::invalid_argument("there must be one score for each arc");
  std::vector<int8_t> chosen(scores.size());
  Eisner<double> eisner;
  Graph<double> graph;
  std::vector<int> tree;
  for (size_t sentence = first; sentence < last; ++sentence) {
    const int root = roots[sentence], start = sentence_starts[sentence];
    graph.reset(roots[sentence + 1] - root - 1);
    for (int arc = start; arc < sentence_starts[sentence + 1]; ++arc)
      graph.arcs.push_back({heads[arc] - root, modifiers[arc] - root, scores[arc - offset]});
    if (!eisner.decode(graph, single_root, tree)) continue;
    for (int word = 1; word <= graph.words; ++word) chosen[start - offset + tree[word]] = 1;
  }
  return chosen;
}

std::vector<uint32_t> word_pair_slots(const SparseModel& model, Span<const uint32_t> heads,
                                      Span<const uint32_t> modifiers) {
  if (heads.size() != modifiers.size()) throw std::invalid_argument("the words are not in pairs");
  const Group& group = model.groups(kArcGroup).back();
  std::vector<uint32_t> slots;
  std::vector<WordCode> words;
  std::vector<Part> parts;
  Context context;
  GroupScratch scratch;
  for (size_t first = 0; first < heads.size(); first += kWordPairsAtOnce) {
    words.clear(), parts.clear();
    for (size_t at = first; at < std::min(first + kWordPairsAtOnce, heads.size()); ++at) {
      for (const uint32_t form : {heads[at], modifiers[at]})
        words.emplace_back(WordCode{}).atoms[kAtomForm] = form;
      parts.push_back(make_arc(words.size() - 1, words.size()));
    }
    context.load(words, model.tags());
    const uint32_t* indices = group.indices(context, parts, scratch);
    for (size_t at = 0; at < parts.size(); ++at) slots.push_back(indices[at * group.stride()]);
  }
  return slots;
}

}  // namespace pydfs
