#include "pipeline/annotator.h"

#include <algorithm>

#include "morphology/compound_marker.h"
#include "pipeline/refiner.h"
#include "platform/clock.h"
#include "ud/enhanced_graph.h"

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

int16_t thousandths(const ScoreTable& scores, size_t word) {
  if (scores.chosen(word) == ScoreTable::kNoChoice) return kNoConfidence;
  return static_cast<int16_t>(std::min(999.0, 1000 * scores.probability(word, kScoreUnit) + 0.5));
}

}  // namespace

Annotator::Annotator(const Pipeline& model)
    : model_(model.parser),
      language_(model.language),
      scorer_(model_.make_scorer()),
      parser_(model_, *scorer_),
      particles_(model.particles) {}

Annotator::~Annotator() = default;

// Each step runs over the whole document, so that its tables stay in the cache.
void Annotator::annotate(Document& document, const Options& options, Stats& stats) {
  const double start = thread_seconds();
  for (Sentence& sentence : document.sentences) {
    if (sentence.words > 0) sentence.language = language_;
  }
  old_trees_.remove(document, options.keep_heads);
  const bool with_confidences = !options.confidence_knots.empty();
  if (with_confidences) forget_confidences(document);
  if (options.entities) forget_entities(document);
  if (options.lexicon || !particles_.empty()) find_lemma_slots(document, options.retag);
  scorer_->read(document, {options.retag, options.entities, with_confidences || options.teacher});
  if (options.teacher) start_refining(document);
  stopwatch().lap(kTagging);
  const double tagged = thread_seconds();
  const FeatureCost before = scorer_->cost();
  find_trees(document, options);
  double refining = 0;  // The teacher's time is not the parser's.
  if (options.teacher) {
    const double parsed = thread_seconds();
    stats.refined_words += refiner_->refine(document, options);
    refining = thread_seconds() - parsed;
  }
  if (!particles_.empty()) join_particles(document);
  if (options.lexicon) apply_lexicon(document, *options.lexicon);
  old_trees_.clear_contradicted_deps(document);
  if (options.enhanced) add_enhanced_dependencies(document);
  stats.tag_seconds += tagged - start;
  stats.parse_seconds += thread_seconds() - tagged - refining;
  stats.cost.spent += scorer_->cost().spent - before.spent;
  stats.cost.unpruned += scorer_->cost().unpruned - before.unpruned;
}

void Annotator::start_refining(const Document& document) {
  if (!refiner_)
    refiner_ = std::make_unique<Refiner>(dynamic_cast<const DenseModel&>(model_), *scorer_);
  refiner_->start(document);
}

// A lemma that the input has is kept, unless the input is to be retagged.
void Annotator::find_lemma_slots(const Document& document, bool retag) {
  lemma_slots_.clear();
  for (size_t at = 0; at < document.words(); ++at) {
    if (retag || document.analyses[at].lemma.empty()) lemma_slots_.push_back(at);
  }
}

// A particle that heads a phrase belongs to an idiom, which the lemma leaves out.
void Annotator::join_particles(Document& document) {
  for (const Sentence& sentence : document.sentences) {
    for (size_t at = sentence.first_word; at < sentence.end_word(); ++at) {
      if (document.labels[at] != "compound:prt" || document.heads[at] <= 0) continue;
      const size_t head = sentence.first_word + document.heads[at] - 1;
      Analysis& verb = document.analyses[head];
      if (verb.upos != "VERB" || verb.lemma.find(CompoundMarker::kMark) != verb.lemma.npos ||
          !std::binary_search(lemma_slots_.begin(), lemma_slots_.end(), head))
        continue;
      const std::string particle = to_lower(document.analyses[at].form);
      const Span<const int> heads = document.heads_of(sentence);
      if (std::find(particles_.begin(), particles_.end(), particle) == particles_.end() ||
          std::count(heads.begin(), heads.end(), int(at - sentence.first_word + 1)) > 0)
        continue;
      verb.lemma = document.store.keep(particle + CompoundMarker::kMark + std::string(verb.lemma));
    }
  }
}

// This comes after parsing, so that a lexicon changes no tag and no tree.
void Annotator::apply_lexicon(Document& document, const UserLexicon& lexicon) {
  for (const size_t at : lemma_slots_) {
    Analysis& word = document.analyses[at];
    if (const std::string* lemma = lexicon.find(word, lexicon_key_)) word.lemma = *lemma;
  }
}

// Sentences go to the parser in rounds. A long one's first window goes with them.
void Annotator::find_trees(Document& document, const Options& options) {
  const std::vector<Sentence>& sentences = document.sentences;
  given_.clear();
  given_.reserve(options.keep_heads ? document.words() + sentences.size() : 0);
  for (size_t next = 0; next < sentences.size();) {
    round_.clear();
    for (size_t words = 0; next < sentences.size() && words < Parser::kRoundWords; ++next) {
      if (sentences[next].words > 0)
        words += round_.emplace_back(first_request(document, next)).words;
    }
    parser_.parse(round_, options.thresholds);
    for (size_t at = 0; at < round_.size(); ++at)
      attach(document, round_[at], parser_.tree(at), options);
    for (const Request& request : round_) parse_later_windows(document, request, options);
  }
}

Request Annotator::first_request(const Document& document, size_t number) {
  const Sentence& sentence = document.sentences[number];
  const size_t first = sentence.first_word;
  if (!document.has_heads(sentence))
    return {first, int(window_end(document, first, sentence.end_word()) - first), number};
  const int* given = &given_.emplace_back(kNoHead);
  for (const int head : document.heads_of(sentence)) given_.push_back(head);
  return {first, int(sentence.words), number, {given, sentence.words + 1}};
}

// Each starts with the sentence's root, so that its words can attach there.
void Annotator::parse_later_windows(Document& document, const Request& first,
                                    const Options& options) {
  const size_t end = document.sentences[first.sentence].end_word();
  if (first.first_word + first.words == end) return;
  size_t root = first.first_word;
  while (document.heads[root] != 0) ++root;
  for (size_t start = first.first_word + first.words, stop; start < end; start = stop) {
    stop = window_end(document, start, end);
    std::vector<int> given(stop - start + 2, kNoHead);
    given[1] = 0;
    const Request request{start, int(stop - start + 1), first.sentence, given, root};
    parser_.parse({&request, 1}, options.thresholds);
    attach(document, request, parser_.tree(), options);
  }
}

// A kept head keeps its label too, and is beyond doubt.
void Annotator::attach(Document& document, const Request& request, const Attachment* tree,
                       const Options& options) {
  if (options.teacher) refiner_->add(request, tree, options);
  const size_t sentence_start = document.sentences[request.sentence].first_word;
  const int borrowed = request.own_start(),
            shift = int(request.first_word - sentence_start) - borrowed;
  size_t at = request.first_word;
  for (int word = borrowed; word < request.words; ++word, ++at) {
    const bool kept = document.heads[at] != kNoHead;
    int head = tree[word].head;
    if (borrowed && head != 0)
      head = head == 1 ? int(request.borrowed - sentence_start + 1) : head + shift;
    document.heads[at] = head;
    const bool labelled = !document.labels[at].empty();
    if (!labelled) document.labels[at] = model_.label_names()[tree[word].label];
    if (options.confidence_knots.empty()) continue;
    const auto knots = options.confidence_knots.slice(
        scorer_->missing(request.sentence).coarse ? kConfidenceKnots : 0, kConfidenceKnots);
    document.confidences.set(at, kept ? 1000 : confidence(knots, tree[word].lead));
    if (!labelled) document.label_confidences.set(at, thousandths(scorer_->label_scores(), at));
    document.tag_confidences.set(at, thousandths(scorer_->tag_scores(), at));
  }
}

}  // namespace pydfs
