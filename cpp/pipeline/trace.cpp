#include "pipeline/trace.h"

namespace pydfs {
namespace {

class Tracer : public Observer {
 public:
  Trace trace;

  void proposed(const Parser& parser) override {
    for (const int word : parser.context().word_positions()) {
      for (auto [arc, end] = parser.arcs().candidates(word); arc < end; ++arc) {
        trace.arcs.emplace_back(parser.arcs().head(arc), word);
      }
    }
  }

  void scored(const Parser& parser, size_t number) override {
    const Arcs& arcs = parser.arcs();
    const Group& group = parser.model().groups(kArcGroup)[number];
    Trace::Stage& stage = trace.stages.emplace_back();
    for (const Template& source : group.templates()) stage.templates.push_back(source.text);
    stage.scores.assign(arcs.open_scores(), arcs.open_scores() + arcs.open().size());
    for (const Part& arc : arcs.open()) {
      stage.scored.push_back(arcs.id(arc));
      const uint32_t* indices = group.indices(parser.context(), {&arc, 1}, scratch_);
      std::vector<int32_t>& weights = stage.weights.emplace_back();
      for (size_t lane = 0; lane < group.size(); ++lane) {
        weights.push_back(group.contribution(parser.context(), arc, lane, indices[lane]));
      }
    }
  }

  void pruned(const Parser& parser, size_t) override {
    const Arcs& arcs = parser.arcs();
    Trace::Stage& stage = trace.stages.back();
    for (const Part& arc : arcs.open()) stage.undetermined.push_back(arcs.id(arc));
    for (const int word : parser.context().word_positions()) stage.best.push_back(arcs.best(word));
  }

 private:
  GroupScratch scratch_;
};

}  // namespace

Trace trace_parse(const Pipeline& pipeline, Span<const Analysis> sentence,
                  const Thresholds& thresholds) {
  const Model& model = pipeline.parser;
  const std::vector<WordCode> codes = encode_sentence(pipeline.tagger, sentence);
  Tracer tracer;
  Parser parser(model);
  parser.find_heads({codes}, thresholds, &tracer);
  parser.find_labels(thresholds);
  for (int word = 1; word <= static_cast<int>(codes.size()); ++word) {
    tracer.trace.heads.push_back(parser.tree().head(word));
    tracer.trace.labels.emplace_back(model.labels().names()[parser.tree().label(word)]);
  }
  return std::move(tracer.trace);
}

}  // namespace pydfs
