#include "train/measure.h"

#include <chrono>

#include "platform/clock.h"

namespace pydfs {
namespace {

class Profiler : public Observer {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Profiler(size_t steps)
      : profile{std::vector<double>(steps), std::vector<uint64_t>(steps),
                std::vector<uint64_t>(steps)} {}

  void proposed(const Parser& parser) override { end_step(0, parser.arcs()); }
  void pruned(const Parser& parser, size_t stage) override { end_step(stage + 1, parser.arcs()); }
  void end_round() { add_time(profile.seconds.size() - 1); }

  StageProfile profile;

 private:
  void add_time(size_t step) {
    const Clock::time_point now = Clock::now();
    profile.seconds[step] += std::chrono::duration<double>(now - std::exchange(last_, now)).count();
  }
  void end_step(size_t step, const Arcs& arcs) {
    add_time(step);
    profile.undetermined_arcs[step] += arcs.open().size();
    profile.open_words[step] += arcs.open_words().size();
  }

  Clock::time_point last_ = Clock::now();
};

// Calls `parse` on as many sentences at once as the parser gets in use, with the first's number.
template <class Parse>
void in_rounds(const std::vector<Example>& sentences, Oracle oracle, Parse parse) {
  std::vector<Request> round;
  for (size_t first = 0; first < sentences.size(); first += round.size()) {
    round.clear();
    for (size_t at = first, words = 0; at < sentences.size() && words < Parser::kRoundWords; ++at) {
      oracle.heads = sentences[at].heads;
      round.push_back({sentences[at].words, {}, oracle});
      words += sentences[at].size();
    }
    parse(round, first);
  }
}

}  // namespace

Measurement measure(const Model& model, const Sample& sample, const Thresholds& thresholds,
                    bool with_labels, bool gold_wins, WinnerExamples* examples) {
  const std::vector<int> places = sample.label_places(model.labels().names());
  Measurement result;
  Parser parser(model);
  const std::vector<Example> sentences = sample.examples();
  const double start = thread_seconds();
  const auto compare = [&](const Example& example, const Tree& tree) {
    for (int word = 1; word <= example.size(); ++word) {
      if (example.heads[word] == kNoHead) continue;
      const int label = example.labels[word];
      const bool right = tree.head(word) == example.heads[word];
      result.right_heads.push_back(right);
      result.right_labels.push_back(right && with_labels &&
                                    (label == kNoLabel || places[label] == tree.label(word)));
      result.right_tags.push_back(example.words[word - 1].atoms[kAtomUpos] ==
                                  example.guessed[word - 1].atoms[kAtomUpos]);
      result.heads.push_back(tree.head(word));
      result.leads.push_back(tree.lead(word));
    }
  };
  in_rounds(sentences, {{}, gold_wins, examples}, [&](Span<const Request> round, size_t first) {
    parser.find_all_heads(round, thresholds);
    if (with_labels) parser.find_labels(thresholds);
    for (size_t at = 0; at < round.size(); ++at) compare(sentences[first + at], parser.tree(at));
  });
  result.seconds = thread_seconds() - start;
  result.cost = parser.cost();
  return result;
}

StageProfile profile_stages(const Model& model, const Sample& sample,
                            const Thresholds& thresholds) {
  Parser parser(model);
  const std::vector<Example> sentences = sample.examples();
  Profiler profiler(model.groups(kArcGroup).size() + 2);
  in_rounds(sentences, {}, [&](Span<const Request> round, size_t) {
    parser.find_all_heads(round, thresholds, &profiler);
    parser.find_labels(thresholds);
    profiler.end_round();
  });
  return profiler.profile;
}

}  // namespace pydfs
