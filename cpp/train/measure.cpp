#include "train/measure.h"

#include <chrono>

#include "base/clock.h"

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
  void end_sentence() { add_time(profile.seconds.size() - 1); }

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

}  // namespace

Measurement measure(const Model& model, const Sample& sample, const Thresholds& thresholds,
                    bool with_labels, bool gold_wins, WinnerExamples* examples) {
  const std::vector<int> places = sample.label_places(model.labels().names());
  Measurement result;
  Parser parser(model);
  const std::vector<Example> sentences = sample.examples();
  const double start = thread_seconds();
  for (const Example& example : sentences) {
    parser.find_heads({example.words, {}, {example.heads, gold_wins, examples}}, thresholds);
    if (with_labels) parser.find_labels(thresholds);
    for (int word = 1; word <= example.size(); ++word) {
      if (example.heads[word] == kNoHead) continue;
      const int label = example.labels[word];
      const bool right = parser.heads()[word] == example.heads[word];
      result.right_heads.push_back(right);
      result.right_labels.push_back(right && with_labels &&
                                    (label == kNoLabel || places[label] == parser.labels()[word]));
      result.right_tags.push_back(example.words[word - 1].atoms[kAtomUpos] ==
                                  example.guessed[word - 1].atoms[kAtomUpos]);
      result.leads.push_back(parser.lead(word));
    }
  }
  result.seconds = thread_seconds() - start;
  result.cost = parser.cost();
  return result;
}

StageProfile profile_stages(const Model& model, const Sample& sample,
                            const Thresholds& thresholds) {
  Parser parser(model);
  Profiler profiler(model.groups(kArcGroup).size() + 2);
  for (const Example& example : sample.examples()) {
    parser.find_heads({example.words, {}, {}, &profiler}, thresholds);
    parser.find_labels(thresholds);
    profiler.end_sentence();
  }
  return profiler.profile;
}

}  // namespace pydfs
