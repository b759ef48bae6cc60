#include "pipeline/refiner.h"

#include <algorithm>

namespace pydfs {
namespace {

// A choice that was not the model's to make is beyond doubt.
double probability_of_choice(const ScoreTable& scores, size_t word) {
  return scores.chosen(word) == ScoreTable::kNoChoice ? 1 : scores.probability(word, kScoreUnit);
}

}  // namespace

void Refiner::start(const Document& document) {
  given_analyses_ = document.analyses;
  given_heads_ = document.heads, given_labels_ = document.labels;
  requests_.clear(), candidates_.clear();
  reanalysis_.forget_lemmas();
}

std::vector<size_t> Refiner::words_of(const Request& request) {
  std::vector<size_t> words;
  if (request.own_start()) words.push_back(request.borrowed);
  for (size_t at = request.first_word; int(words.size()) < request.words; ++at) words.push_back(at);
  return words;
}

// A word counts as right if its head, its label and its coarse tag all are.
void Refiner::add(const Request& request, const Attachment* tree, const Options& options) {
  const MissingColumns missing = scorer_.missing(request.sentence);
  const auto knots =
      options.doubt_knots.slice(missing.coarse ? kConfidenceKnots : 0, kConfidenceKnots);
  bool has_choices = missing.any_tag() || options.entities;
  Teacher::Candidate candidate{{}, 0};
  for (const size_t at : words_of(request)) {
    const Attachment& attachment = *tree++;
    candidate.forms.push_back(given_analyses_[at].form);
    if (at == request.borrowed) continue;
    double right = probability_of_choice(scorer_.tag_scores(), at);
    if (given_heads_[at] == kNoHead) right *= confidence(knots, attachment.lead) / 1000.0;
    if (given_labels_[at].empty()) right *= probability_of_choice(scorer_.label_scores(), at);
    has_choices |= given_labels_[at].empty();
    candidate.expected_errors += 1 - right;
  }
  if (!has_choices) return;
  candidates_.push_back(std::move(candidate));
  requests_.emplace_back(request).given = {};  // Its heads do not outlast the call.
}

size_t Refiner::refine(Document& document, const Options& options) {
  size_t words = 0;
  options.teacher->consult(candidates_, [&](size_t candidate, Opinion& opinion) {
    const Request& request = requests_.at(candidate);
    const Reanalysis::Input input = input_for(document, request, options);
    write(document, request, reanalysis_.run(input, opinion), options);
    words += request.words - request.own_start();
  });
  return words;
}

// A sentence of several windows keeps its root, since the later windows hang from it.
Reanalysis::Input Refiner::input_for(const Document& document, const Request& request,
                                     const Options& options) const {
  const Sentence& sentence = document.sentences[request.sentence];
  const std::vector<size_t> words = words_of(request);
  const bool is_whole = words.size() == sentence.words && !request.own_start();
  Reanalysis::Input input{
      {}, scorer_.missing(request.sentence), {kNoHead}, {false}, true, options.entities};
  for (const size_t at : words) {
    int head = document.heads[at];
    if (head != 0) {
      const size_t above = sentence.first_word + head - 1;
      head = int(std::lower_bound(words.begin(), words.end(), above) - words.begin()) + 1;
    }
    const bool is_kept = given_heads_[at] != kNoHead;
    input.words.push_back(given_analyses_[at]);
    input.heads.push_back(head);
    input.is_fixed.push_back(is_kept || (!is_whole && head == 0));
    input.may_repair &= !is_kept;
  }
  return input;
}

void Refiner::write(Document& document, const Request& request,
                    const std::vector<Reanalysis::Word>& words, const Options& options) const {
  const size_t sentence_start = document.sentences[request.sentence].first_word;
  const std::vector<size_t> numbers = words_of(request);
  for (size_t index = request.own_start(); index < words.size(); ++index) {
    const Reanalysis::Word& word = words[index];
    const size_t at = numbers[index];
    const bool is_labelled = !given_labels_[at].empty();
    document.analyses[at] = word.analysis;
    document.heads[at] = word.head == 0 ? 0 : int(numbers[word.head - 1] - sentence_start) + 1;
    if (!is_labelled) document.labels[at] = word.label;
    if (options.entities) document.entities.set(at, word.entity);
    if (options.confidence_knots.empty()) continue;
    // The root of a long sentence was not chosen again, so its confidence stands.
    const bool is_whole = words.size() == document.sentences[request.sentence].words;
    if (given_heads_[at] == kNoHead && (is_whole || word.head != 0))
      document.confidences.set(at, word.head_confidence);
    if (!is_labelled) document.label_confidences.set(at, word.label_confidence);
    document.tag_confidences.set(at, word.tag_confidence);
  }
}

}  // namespace pydfs
