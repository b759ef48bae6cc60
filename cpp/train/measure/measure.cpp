#include "train/measure/measure.h"

#include <chrono>

#include "platform/clock.h"
#include "sparse/sparse_scorer.h"

namespace pydfs {
namespace {

class Profiler : public Observer {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Profiler(size_t steps)
      : profile{std::vector<double>(steps), std::vector<uint64_t>(steps),
                std::vector<uint64_t>(steps)} {}

  void start() { last_ = Clock::now(); }
  void proposed(const Batch& batch) override { end_step(0, batch.arcs); }
  void settled(const Batch& batch, size_t stage) override { end_step(stage + 1, batch.arcs); }
  void labelled(const Batch&) override { add_time(profile.seconds.size() - 1); }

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

  Clock::time_point last_;
};

// A sample, given to a scorer in as many sentences at once as it gets in use. Hashed templates read
// the corpus's own codes, whose predicted tags come from taggers that never saw the sentence.
class Rounds {
 public:
  Rounds(const Sample& sample, Scorer& scorer)
      : sample_(sample), scorer_(scorer), sparse_(dynamic_cast<SparseScorer*>(&scorer)) {}

  // Returns false after the last round.
  bool next() {
    first_ += requests_.size();
    requests_.clear(), codes_.clear(), document_.clear();
    size_t words = 0;
    while (first_ + requests_.size() < sample_.sentences().size() && words < Parser::kRoundWords) {
      const Request request{words, static_cast<int>(ids(requests_.size()).size()),
                            requests_.size()};
      sparse_ ? add_codes(request) : add_analyses(request);
      words += requests_.emplace_back(request).words;
    }
    sparse_ ? sparse_->use_codes(codes_) : scorer_.read(document_, {sample_.predicted()});
    return !requests_.empty();
  }

  Span<const Request> requests() const { return requests_; }
  Example example(const Request& request) const {
    return sample_.corpus()[number(request.sentence)];
  }

  // Whether the predicted coarse tag is the given one. A network predicts only what is not given.
  bool has_right_tag(const Request& request, int word) const {
    if (sparse_) {
      const Example codes = example(request);
      return codes.words[word].atoms[kAtomUpos] == codes.predicted[word].atoms[kAtomUpos];
    }
    return document_.analyses[request.first_word + word].coarse_tag() ==
           sample_.corpus().analysis(ids(request.sentence)[word]).coarse_tag();
  }

 private:
  size_t number(size_t sentence) const { return sample_.sentences()[first_ + sentence]; }
  Span<const Corpus::Ids> ids(size_t sentence) const {
    return sample_.corpus().ids(number(sentence));
  }

  void add_codes(const Request& request) {
    const Span<const WordCode> codes =
        sample_.predicted() ? example(request).predicted : example(request).words;
    if (codes.empty()) throw std::logic_error("the corpus is not encoded");
    codes_.insert(codes_.end(), codes.begin(), codes.end());
  }
  void add_analyses(const Request& request) {
    Sentence& sentence = document_.sentences.emplace_back();
    sentence.first_word = static_cast<uint32_t>(request.first_word), sentence.words = request.words;
    for (const Corpus::Ids& word : ids(request.sentence))
      document_.analyses.push_back(sample_.corpus().analysis(word));
  }

  const Sample& sample_;
  Scorer& scorer_;
  SparseScorer* sparse_;
  size_t first_ = 0;
  std::vector<Request> requests_;
  std::vector<WordCode> codes_;
  Document document_;
};

}  // namespace

Measurement measure(const Model& model, const Sample& sample, const Thresholds& thresholds,
                    bool with_labels, bool gold_wins, WinnerExamples* examples) {
  const std::vector<int> places = sample.label_places(model.label_names());
  const std::unique_ptr<Scorer> scorer = model.make_scorer();
  Rounds rounds(sample, *scorer);
  const auto gold = [&](const Request& request) { return rounds.example(request).heads; };
  WinnerOracle oracle(model, *scorer, gold, gold_wins, examples);
  Parser parser(model, *scorer, &oracle);
  Measurement result;
  while (rounds.next()) {
    const double start = thread_seconds();
    parser.parse(rounds.requests(), thresholds,
                 with_labels ? Parser::kLabelledHeads : Parser::kHeads);
    result.seconds += thread_seconds() - start;
    for (const Request& request : rounds.requests()) {
      const Example example = rounds.example(request);
      for (int word = 1; word <= request.words; ++word) {
        if (example.heads[word] == kNoHead) continue;
        const Attachment found = parser.tree(request.sentence)[word - 1];
        const int label = example.labels[word];
        const bool right = found.head == example.heads[word];
        result.right_heads.push_back(right);
        result.right_labels.push_back(right && with_labels &&
                                      (label == kNoLabel || places[label] == found.label));
        result.right_tags.push_back(rounds.has_right_tag(request, word - 1));
        result.heads.push_back(found.head);
        result.leads.push_back(found.lead);
      }
    }
  }
  result.cost = scorer->cost();
  return result;
}

void for_each_graph(const Model& model, const Sample& sample, const Thresholds& thresholds,
                    const GraphVisitor& visit) {
  struct GraphLister : Observer {
    GraphLister(const Rounds& rounds, const GraphVisitor& visit) : rounds(rounds), visit(visit) {}
    void labelled(const Batch& batch) override {
      for (size_t at = 0; at < batch.sentences.size(); ++at) {
        batch.arcs.to_graph(batch.sentences[at], graph, arc_of);
        visit(graph, rounds.example(batch.requests[at]).heads);
      }
    }
    const Rounds& rounds;
    const GraphVisitor& visit;
    Graph<int32_t> graph;
    std::vector<int> arc_of;
  };
  const std::unique_ptr<Scorer> scorer = model.make_scorer();
  Parser parser(model, *scorer);
  Rounds rounds(sample, *scorer);
  GraphLister lister(rounds, visit);
  while (rounds.next())
    parser.parse(rounds.requests(), thresholds, Parser::kLabelledHeads, &lister);
}

StageProfile profile_stages(const Model& model, const Sample& sample,
                            const Thresholds& thresholds) {
  const std::unique_ptr<Scorer> scorer = model.make_scorer();
  Parser parser(model, *scorer);
  Profiler profiler(model.stages() + 2);
  for (Rounds rounds(sample, *scorer); rounds.next();) {
    profiler.start();
    parser.parse(rounds.requests(), thresholds, Parser::kLabelledHeads, &profiler);
  }
  return profiler.profile;
}

}  // namespace pydfs
