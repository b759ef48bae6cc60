// The loop's fast paths against plain ones.
#include "cascade/parser.h"

#include <map>

#include "check.h"
#include "samples.h"
#include "sparse/sparse_scorer.h"

using namespace pydfs;

namespace {

struct Sample {
  explicit Sample(const Model& model)
      : sentences(random, lengths()), scorer(model.make_scorer()), parser(model, *scorer) {
    scorer->read(sentences.document, {});
    for (const Sentence& sentence : sentences.document.sentences)
      requests.push_back({sentence.first_word, int(sentence.words), requests.size()});
  }
  std::vector<int> lengths() {
    std::vector<int> all{1, 31, 32, 33, 70};
    while (all.size() < 90) all.push_back(1 + random() % 20);
    return all;
  }

  std::mt19937 random{9};
  RandomSentences sentences;
  std::unique_ptr<Scorer> scorer;
  Parser parser;
  std::vector<Request> requests;
};

struct DictionaryAuditor : Observer {
  DictionaryAuditor(const SparseScorer& scorer, int number)
      : scorer(scorer), dictionary(scorer.model().dictionary(number)) {}

  void proposed(const Batch& batch) override {
    const uint8_t* tags = scorer.context(batch).tag_classes();
    for (const Extent sentence : batch.sentences) {
      for (int word = sentence.root + 1; word <= sentence.last(); ++word, ++words) {
        auto [arc, end] = batch.arcs.candidates(word);
        for (int head = sentence.root; head <= sentence.last(); ++head) {
          const int longest = dictionary.longest_arcs(tags[word], head > word)[tags[head]];
          if (head != sentence.root && (head == word || std::abs(head - word) > longest)) continue;
          CHECK(arc < end && batch.arcs.head(arc++) == head);
        }
        CHECK(arc == end);
      }
    }
    for (const Part& arc : batch.arcs.open()) {
      CHECK(batch.arcs.head(batch.arcs.id(arc)) == arc.head());
      CHECK(arc.distance == distance_code(arc.head(), arc.modifier()));
    }
  }

  const SparseScorer& scorer;
  const LengthDictionary& dictionary;
  int words = 0;
};

// Checks each pruning against the scores before it.
class PruningAuditor : public Observer {
 public:
  explicit PruningAuditor(const Thresholds& thresholds) : thresholds_(thresholds) {}

  void scored(const Batch& batch, size_t) override {
    scores_.clear();
    const int32_t* score = batch.arcs.open_scores();
    for (const Part& arc : batch.arcs.open()) {
      scores_[arc.modifier()].push_back({*score++, -batch.arcs.id(arc)});
    }
  }

  void settled(const Batch& batch, size_t stage) override {
    const Arcs& arcs = batch.arcs;
    for (auto& [word, ranked] : scores_) {
      std::sort(ranked.rbegin(), ranked.rend());
      const int32_t top = ranked[0].first;
      CHECK(arcs.best(word) == -ranked[0].second);
      int close = 0;
      for (const auto& [score, minus_id] : ranked) {
        const int32_t rival = minus_id == ranked[0].second ? ranked[1].first : top;
        CHECK(arcs.lead(-minus_id) == std::clamp(score - rival, -kMaxLead, kMaxLead));
        close += top - score <= thresholds_.margins[stage];
      }
      CHECK(arcs.open_range(word).size() == (close > 1 ? close : 0));
      ++words;
    }
  }

  int words = 0;

 private:
  const Thresholds& thresholds_;
  std::map<int, std::vector<std::pair<int32_t, int>>> scores_;
};

}  // namespace

TEST(a_hashed_model_proposes_what_its_dictionary_allows) {
  Sample sample(hashed());
  Thresholds thresholds(hashed().stages());
  for (const int number : {0, 3, kDictionaries - 1}) {
    DictionaryAuditor auditor(dynamic_cast<SparseScorer&>(*sample.scorer), number);
    thresholds.dictionary = number;
    sample.parser.parse(sample.requests, thresholds, Parser::kHeads, &auditor);
    CHECK(auditor.words > 500);
  }
}

TEST(pruning_follows_its_plain_rule) {
  for (const Model* model : {&english().parser, &tiny().parser}) {
    Sample sample(*model);
    for (const double max_loss : {0.0, 0.2, 5.0}) {
      const Thresholds thresholds = model->thresholds("dynamic", max_loss);
      PruningAuditor auditor(thresholds);
      sample.parser.parse(sample.requests, thresholds, Parser::kHeads, &auditor);
      CHECK(auditor.words > 500);
    }
  }
}

TEST(a_tree_does_not_depend_on_the_sentences_beside_it) {
  for (const Model* model : {&english().parser, &tiny().parser}) {
    for (const std::string_view selection : kSelections) {
      const Thresholds thresholds = model->thresholds(selection, 0.5);
      Sample together(*model), alone(*model);
      together.parser.parse(together.requests, thresholds);
      for (const Request& request : alone.requests) {
        alone.parser.parse({&request, 1}, thresholds);
        const Attachment *one = alone.parser.tree(),
                         *other = together.parser.tree(request.sentence);
        for (int word = 0; word < request.words; ++word, ++one, ++other)
          CHECK(one->head == other->head && one->label == other->label && one->lead == other->lead);
      }
      CHECK(alone.scorer->cost().spent == together.scorer->cost().spent);
    }
  }
}
