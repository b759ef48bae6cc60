#include "pipeline/trace.h"

#include "lexical/lexical_scorer.h"

namespace pydfs {
namespace {

class Tracer : public Observer {
 public:
  explicit Tracer(const Scorer& scorer)
      : is_lexical_(dynamic_cast<const LexicalScorer*>(&scorer)),
        sparse_(is_lexical_ ? nullptr : dynamic_cast<const SparseScorer*>(&scorer)) {}

  Trace trace;

  void proposed(const Batch& batch) override {
    for (int word = 1; word <= batch.last_word(); ++word) {
      for (auto [arc, end] = batch.arcs.candidates(word); arc < end; ++arc)
        trace.arcs.emplace_back(batch.arcs.head(arc), word);
    }
    totals_.assign(batch.arcs.count(), 0);
  }

  void scored(const Batch& batch, size_t number) override {
    const Arcs& arcs = batch.arcs;
    Trace::Stage& stage = trace.stages.emplace_back();
    stage.scores.assign(arcs.open_scores(), arcs.open_scores() + arcs.open().size());
    for (const Part& arc : arcs.open()) stage.scored.push_back(arcs.id(arc));
    sparse_ ? split_by_template(batch, number, stage) : note_changes(number, stage);
  }

  void settled(const Batch& batch, size_t) override {
    const Arcs& arcs = batch.arcs;
    Trace::Stage& stage = trace.stages.back();
    for (const Part& arc : arcs.open()) stage.undetermined.push_back(arcs.id(arc));
    for (int word = 1; word <= batch.last_word(); ++word) stage.best.push_back(arcs.best(word));
  }

 private:
  void split_by_template(const Batch& batch, size_t number, Trace::Stage& stage) {
    const Group& group = sparse_->model().groups(kArcGroup)[number];
    const Context& context = sparse_->context(batch);
    for (const Template& source : group.templates()) stage.templates.push_back(source.text);
    for (const Part& arc : batch.arcs.open()) {
      const uint32_t* indices = group.indices(context, {&arc, 1}, scratch_);
      std::vector<int32_t>& weights = stage.weights.emplace_back();
      for (size_t lane = 0; lane < group.size(); ++lane)
        weights.push_back(group.contribution(context, arc, lane, indices[lane]));
    }
  }

  // A layer has no parts that can be told apart.
  void note_changes(size_t number, Trace::Stage& stage) {
    stage.templates = {is_lexical_ ? "word statistics" : "layer " + std::to_string(number + 1)};
    for (size_t at = 0; at < stage.scored.size(); ++at) {
      const int32_t score = stage.scores[at];
      stage.weights.push_back({score - std::exchange(totals_[stage.scored[at]], score)});
    }
  }

  bool is_lexical_;
  const SparseScorer* sparse_;
  std::vector<int32_t> totals_;
  GroupScratch scratch_;
};

}  // namespace

Trace trace_parse(const Pipeline& pipeline, Span<const Analysis> words,
                  const Thresholds& thresholds) {
  const Model& model = pipeline.parser;
  Document document;
  document.analyses.assign(words.begin(), words.end());
  document.sentences.emplace_back().words = static_cast<uint32_t>(words.size());
  const std::unique_ptr<Scorer> scorer = model.make_scorer();
  scorer->read(document, {});
  Tracer tracer(*scorer);
  Parser parser(model, *scorer);
  const Request request{0, static_cast<int>(words.size())};
  parser.parse({&request, 1}, thresholds, Parser::kLabelledHeads, &tracer);
  Trace& trace = tracer.trace;
  for (const Attachment& found : Span(parser.tree(), words.size())) {
    trace.heads.push_back(found.head);
    trace.labels.emplace_back(model.label_names()[found.label]);
    // A repaired tree can have an arc that was never proposed.
    const std::pair<int, int> arc(found.head, trace.heads.size());
    if (!std::count(trace.arcs.begin(), trace.arcs.end(), arc)) trace.arcs.push_back(arc);
  }
  return std::move(trace);
}

}  // namespace pydfs
