#include "pipeline/audit.h"

#include <algorithm>

#include "cascade/parser.h"
#include "pipeline/annotator.h"
#include "text/rows.h"

namespace pydfs {
namespace {

// For a choice that the model does not even score, since it never saw the like.
constexpr int32_t kUnscoredLead = 10 * kScoreUnit;

class Auditor : Observer {
 public:
  Auditor(const Model& model, const Document& treebank)
      : model_(model),
        treebank_(treebank),
        scorer_(model.make_scorer()),
        parser_(model, *scorer_) {}

  std::vector<Dispute> run() {
    parse(false, this);
    parse(true, nullptr);
    for (size_t number = 0; number < treebank_.sentences.size(); ++number) {
      for (uint32_t id = 1; id <= treebank_.sentences[number].words; ++id) check_tag(number, id);
    }
    return std::move(disputes_);
  }

 private:
  // Nothing is pruned, so that the treebank's arcs get their whole scores too.
  void parse(bool retag, Observer* observer) {
    copy_.clear();
    copy_.append(treebank_, 0, treebank_.sentences.size());
    scorer_->read(copy_, {retag, false, true});
    std::vector<Request> windows;
    for (size_t number = 0; number < copy_.sentences.size(); ++number) {
      const size_t end = copy_.sentences[number].end_word();
      for (size_t at = copy_.sentences[number].first_word; at < end; at += windows.back().words)
        windows.push_back({at, int(std::min(end - at, Annotator::kWindowWords)), number});
    }
    for (const Request& window : windows)
      parser_.parse({&window, 1}, Thresholds(model_.stages()), Parser::kLabelledHeads, observer);
  }

  // The batch has one window, whose root is at position 0.
  void labelled(const Batch& batch) override {
    const Request& window = batch.requests[0];
    const Sentence& sentence = treebank_.sentences[window.sentence];
    const int shift = int(window.first_word - sentence.first_word);
    const bool whole = window.words == int(sentence.words);
    for (int word = 1; word <= window.words; ++word) {
      const size_t at = window.first_word + word - 1;
      const int given = treebank_.heads[at], found = batch.arcs.best_heads()[word];
      const bool inside = given > shift && given <= shift + window.words;
      if (given == kNoHead || (!whole && (!inside || found == 0))) continue;
      const int head = found ? found + shift : 0;
      const int32_t lead =
          head == given ? label_lead(at) : head_lead(batch.arcs, word, given ? given - shift : 0);
      add({head == given ? Dispute::kLabel : Dispute::kHead, window.sentence, word + shift, lead,
           head, model_.label_names()[batch.labels[word]]});
    }
  }

  static int32_t head_lead(const Arcs& arcs, int word, int given) {
    const auto score = [&](int arc) { return std::min(arcs.lead(arc), 0); };
    for (auto [arc, end] = arcs.candidates(word); arc < end; ++arc) {
      if (arcs.head(arc) == given) return score(arcs.best(word)) - score(arc);
    }
    return score(arcs.best(word)) + kUnscoredLead;
  }

  // A subtype that the model does not know is no ground for a dispute.
  int32_t label_lead(size_t word) const {
    const std::vector<std::string_view>& names = model_.label_names();
    const std::string_view given = treebank_.labels[word];
    if (given.empty()) return 0;
    const bool known = std::count(names.begin(), names.end(), given);
    return lead_over(scorer_->label_scores(), word, names.size(), [&](size_t label) {
      return known ? names[label] == given
                   : without_subtype(names[label]) == without_subtype(given);
    });
  }

  void check_tag(size_t sentence, int id) {
    const size_t word = treebank_.sentences[sentence].first_word + id - 1;
    const TagInventory& tags = scorer_->tag_inventory();
    const ScoreTable& scores = scorer_->tag_scores();
    const auto name = [&](const Analysis& of) { return tags.has_upos() ? of.upos : of.xpos; };
    const auto name_of = [&](size_t tag) {
      return name(tags.tags()[tags.first(int(tag))].columns);
    };
    const std::string_view given = name(treebank_.analyses[word]);
    if (given.empty() || scores.chosen(word) == ScoreTable::kNoChoice) return;
    const int32_t lead = lead_over(scores, word, tags.coarse_tags(),
                                   [&](size_t tag) { return name_of(tag) == given; });
    add({Dispute::kTag, sentence, id, lead, kNoHead, name_of(scores.chosen(word))});
  }

  template <class IsGiven>
  static int32_t lead_over(const ScoreTable& table, size_t word, size_t choices, IsGiven is_given) {
    if (is_given(table.chosen(word))) return 0;
    int32_t best = ScoreTable::kRuledOut;
    for (size_t choice = 0; choice < choices; ++choice) {
      if (is_given(choice)) best = std::max(best, table.score(word, choice));
    }
    if (best == ScoreTable::kRuledOut) return std::min(table.lead(word), 0) + kUnscoredLead;
    return table.score(word, table.chosen(word)) - best;
  }

  void add(const Dispute& dispute) {
    if (dispute.lead > 0) disputes_.push_back(dispute);
  }

  const Model& model_;
  const Document& treebank_;
  Document copy_;
  std::unique_ptr<Scorer> scorer_;
  Parser parser_;
  std::vector<Dispute> disputes_;
};

}  // namespace

std::vector<Dispute> audit(const Model& model, const Document& treebank) {
  return Auditor(model, treebank).run();
}

}  // namespace pydfs
