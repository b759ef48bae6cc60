#include "sparse/sparse_scorer.h"

#include <algorithm>
#include <limits>

#include "sparse/candidates.h"

namespace pydfs {
namespace {

bool any_reads_tree(Span<const Group> groups) {
  return std::any_of(groups.begin(), groups.end(), [](const Group& g) { return g.reads_tree(); });
}

uint64_t count_templates(Span<const Group> groups) {
  uint64_t count = 0;
  for (const Group& group : groups) count += group.size();
  return count;
}

}  // namespace

// A round is all that the parser is given, so that a table is fetched from memory once for it.
Scorer::BatchLimits SparseScorer::batch_limits() const {
  return {320, Context::kPadding, std::numeric_limits<size_t>::max()};
}

void SparseScorer::read(Document& document, AnnotationOptions annotations) {
  if (!tagger_) tagger_.emplace(*model_.tagger());
  own_codes_.resize(document.words());
  codes_ = own_codes_;
  missing_.clear();
  tagger_->forget_lemmas();
  keeps_scores_ = annotations.scores;
  if (keeps_scores_) {
    label_scores_.reset(document.words(), model_.label_names().size());
    tag_scores_.reset(document.words(), tag_inventory().coarse_tags());
  }
  for (const Sentence& sentence : document.sentences) {
    MissingColumns& missing = missing_.emplace_back();
    for (size_t first = sentence.first_word, count; first < sentence.end_word(); first += count) {
      count = std::min<size_t>(sentence.end_word() - first, kMaxWholeWords);
      const Span<Analysis> words(&document.analyses[first], count);
      tagger_->keep_scores(keeps_scores_ ? &tag_scores_ : nullptr, first);
      missing.coarse |= tagger_->tag(words, {&own_codes_[first], count}, annotations.retag).coarse;
    }
  }
}

void SparseScorer::start_round(Span<const Batch> round) {
  round_ = round;
  if (contexts_.size() < round.size()) contexts_.resize(round.size());
}

Span<const WordCode> SparseScorer::words_of(const Request& request) {
  const auto own = codes_.slice(request.first_word, request.words - request.own_start());
  if (request.own_start() == 0) return own;
  window_.assign(1, codes_[request.borrowed]);
  window_.insert(window_.end(), own.begin(), own.end());
  return window_;
}

void SparseScorer::propose(Batch& batch, const Thresholds& thresholds) {
  Context& context = contexts_[batch.number];
  sentences_.clear();
  for (const Request& request : batch.requests) sentences_.push_back(words_of(request));
  context.load_all(sentences_, model_.tags());
  const CandidateLister list_candidates = candidate_lister(instructions());
  CandidateSearch search{
      model_.dictionary(thresholds.dictionary), model_.dictionary(0), context.tag_classes(), {}};
  batch.arcs.propose(batch.sentences, batch.given(), model_.style(), fresh_arcs_,
                     [&](Extent sentence, int word, CandidateList& list) {
                       search.sentence = sentence;
                       list_candidates(search, word, list);
                     });
  cost_.unpruned += batch.arcs.unpruned() * count_templates(model_.groups(kArcGroup));
  if (thresholds.vine != Thresholds::kOff) {
    cost_.spent += vine_.prune(model_, context, thresholds.vine, batch.arcs) *
                   count_templates(model_.groups(kVineGroup));
  }
}

void SparseScorer::fetch_weights(const Group& group) {
  size_t arcs = 0;
  for (const Batch& batch : round_) arcs += batch.arcs.open().size();
  group.fetch_for(arcs);
  stopwatch().lap(kGathers);
}

void SparseScorer::score(size_t stage, Batch& batch, const Thresholds&) {
  const Group& group = model_.groups(kArcGroup)[stage];
  // The first group reads a small part of its table, again and again.
  if (stage > 0 && batch.number == 0) fetch_weights(group);
  Arcs& arcs = batch.arcs;
  if (arcs.open().empty()) return;
  Context& context = contexts_[batch.number];
  if (group.reads_tree()) context.read_tree(arcs.best_heads());
  stopwatch().lap(kTreeAtoms);
  group.score(context, arcs.open(), arcs.open_scores(), scratch_);
  cost_.spent += arcs.open().size() * group.size();
}

void SparseScorer::score_siblings(const Batch& batch, Span<SentenceGraph> graphs) {
  const std::vector<Group>& groups = model_.groups(kSiblingGroup);
  for (size_t at = 0; at < groups.size() && batch.number == 0; ++at) fetch_weights(groups[at]);
  const uint64_t templates = count_templates(groups);
  Context& context = contexts_[batch.number];
  for (const Extent sentence : batch.sentences) {
    const int first = batch.arcs.candidates(sentence.root + 1).begin;
    if (batch.arcs.candidates(sentence.last()).end - first > sentence.words)
      cost_.unpruned += siblings_.count_unpruned(model_, context, sentence) * templates;
  }
  if (graphs.empty()) return;
  if (any_reads_tree(groups)) context.read_tree(batch.arcs.best_heads());
  const size_t parts = siblings_.score(model_, context, graphs);
  cost_.spent += parts * templates;
  cost_.parts += parts;
}

void SparseScorer::label(Batch& batch, const Thresholds& thresholds) {
  Context& context = contexts_[batch.number];
  const Span<const int> heads = batch.arcs.best_heads();
  if (any_reads_tree(model_.groups(kLabelGroup))) context.read_tree(heads);
  stopwatch().lap(kTreeAtoms);
  labeller_.label(model_, context, heads, thresholds.label_margin, batch.labels);
  if (!keeps_scores_) return;
  batch.for_each_own_word([&](size_t word, int position) {
    labeller_.copy_scores(position, label_scores_.record(word, batch.labels[position]));
  });
}

Scorer::WinnerFeatures SparseScorer::winner_features(size_t stage, const Batch& batch,
                                                     Span<const Part> arcs) {
  const Group& group = model_.groups(kArcGroup)[stage];
  const uint32_t* indices = group.indices(context(batch), arcs, scratch_);
  // The misses overlap if the slots are all known before any is read.
  const size_t count = arcs.size() * group.stride();
  uint32_t* slots = room_for(slots_, count);
  const uint32_t salt = static_cast<uint32_t>(stage) << 27;
  vectorised([&] {
    for (size_t at = 0; at < count; ++at)
      slots[at] = (indices[at] + salt) * 0x9E3779B1u >> (32 - kWinnerTableBits);
  });
  return {slots, group.size(), group.stride(), model_.winner_weights().data()};
}

}  // namespace pydfs
