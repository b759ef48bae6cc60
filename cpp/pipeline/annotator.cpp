#include "pipeline/annotator.h"

#include <algorithm>

#include "platform/clock.h"

namespace pydfs {
namespace {

// After the strongest punctuation in the window's second half.
size_t window_end(const Document& document, size_t start, size_t end) {
  constexpr size_t kWords = Annotator::kWindowWords;
  if (end - start <= kWords) return end;
  for (const std::string_view marks : {".!?;。", ",:"}) {
    for (size_t cut = start + kWords; cut > start + kWords / 2; --cut) {
      if (marks.find(document.analyses[cut - 1].form) != marks.npos) return cut;
    }
  }
  return start + kWords;
}

}  // namespace

// Each step runs over the whole document, so that its tables stay in the cache.
void Annotator::annotate(Document& document, const Options& options, Stats& stats) {
  const double start = thread_seconds();
  old_trees_.remove(document, options.keep_heads);
  if (!options.confidence_knots.empty()) forget_confidences(document);
  tag(document, options);
  stopwatch().lap(kTagging);
  const double tagged = thread_seconds();
  const FeatureCost before = parser_.cost();
  find_trees(document, options);
  old_trees_.clear_contradicted_deps(document);
  stats.tag_seconds += tagged - start;
  stats.parse_seconds += thread_seconds() - tagged;
  stats.cost.spent += parser_.cost().spent - before.spent;
  stats.cost.unpruned += parser_.cost().unpruned - before.unpruned;
}

void Annotator::tag(Document& document, const Options& options) {
  codes_.resize(document.words());
  outcomes_.clear();
  tagger_.forget_lemmas();
  for (const Sentence& sentence : document.sentences) {
    Tagger::Outcome& outcome = outcomes_.emplace_back(Tagger::kUnchanged);
    for (size_t first = sentence.first_word, count; first < sentence.end_word(); first += count) {
      count = std::min<size_t>(sentence.end_word() - first, kMaxWholeWords);
      outcome = std::max(outcome, tagger_.tag({&document.analyses[first], count},
                                              {&codes_[first], count}, options.retag));
    }
  }
}

// Sentences go to the parser in rounds. A long one's first window goes with them.
void Annotator::find_trees(Document& document, const Options& options) {
  const std::vector<Sentence>& sentences = document.sentences;
  given_.clear();
  given_.reserve(options.keep_heads ? codes_.size() + sentences.size() : 0);
  for (size_t next = 0; next < sentences.size();) {
    round_.clear();
    numbers_.clear();
    for (size_t words = 0; next < sentences.size() && words < Parser::kRoundWords; ++next) {
      if (sentences[next].words == 0) continue;
      numbers_.push_back(next);
      words += round_.emplace_back(first_request(document, sentences[next])).words.size();
    }
    parser_.find_all_heads(round_, options.thresholds);
    parser_.find_labels(options.thresholds);
    for (size_t at = 0; at < round_.size(); ++at) {
      const int words = static_cast<int>(round_[at].words.size());
      attach(document, numbers_[at], parser_.tree(at), {0, words, 0}, options);
    }
    for (size_t at = 0; at < round_.size(); ++at) {
      parse_later_windows(document, numbers_[at], round_[at].words.size(), options);
    }
  }
}

Request Annotator::first_request(const Document& document, const Sentence& sentence) {
  const size_t first = sentence.first_word;
  if (!document.has_heads(sentence)) {
    return {{&codes_[first], window_end(document, first, sentence.end_word()) - first}};
  }
  const int* given = &given_.emplace_back(kNoHead);
  for (const int head : document.heads_of(sentence)) given_.push_back(head);
  return {{&codes_[first], sentence.words}, {given, sentence.words + 1}};
}

// Each starts with the sentence's root, so that its words can attach there.
void Annotator::parse_later_windows(Document& document, size_t number, size_t done,
                                    const Options& options) {
  const Sentence& sentence = document.sentences[number];
  if (done == sentence.words) return;
  const size_t first = sentence.first_word, end = sentence.end_word();
  int root = 1;
  while (document.heads[first + root - 1] != 0) ++root;
  for (size_t start = first + done, stop; start < end; start = stop) {
    stop = window_end(document, start, end);
    std::vector<WordCode> words{codes_[first + root - 1]};
    words.insert(words.end(), codes_.begin() + start, codes_.begin() + stop);
    std::vector<int> given(words.size() + 1, kNoHead);
    given[1] = 0;
    parser_.find_heads({words, given}, options.thresholds);
    parser_.find_labels(options.thresholds);
    const Window window{int(start - first), int(stop - start), root};
    attach(document, number, parser_.tree(), window, options);
  }
}

// A kept head keeps its label too, and is beyond doubt.
void Annotator::attach(Document& document, size_t number, const Tree& tree, Window window,
                       const Options& options) {
  const int borrowed = window.root != 0, shift = window.start - borrowed;
  size_t at = document.sentences[number].first_word + window.start;
  for (int word = 1 + borrowed; word <= window.words + borrowed; ++word, ++at) {
    const bool kept = document.heads[at] != kNoHead;
    int head = tree.head(word);
    if (borrowed && head != 0) head = head == 1 ? window.root : head + shift;
    document.heads[at] = head;
    if (document.labels[at].empty())
      document.labels[at] = model_.labels().names()[tree.label(word)];
    if (options.confidence_knots.empty()) continue;
    const auto knots = options.confidence_knots.slice(
        outcomes_[number] == Tagger::kTagged ? kConfidenceKnots : 0, kConfidenceKnots);
    document.confidences.set(at, kept ? 1000 : confidence(knots, tree.lead(word)));
  }
}

}  // namespace pydfs
