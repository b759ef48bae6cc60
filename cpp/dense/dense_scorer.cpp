#include "dense/dense_scorer.h"

#include <algorithm>

namespace pydfs {
namespace {

// The first layer scores every arc at once, and proposes those within so many nats of their word's
// best. This takes the place of a length dictionary.
constexpr int kReaches[kDictionaries] = {127, 12, 10, 8, 7, 6, 5, 4};
// Given heads can rule out the best arcs, so the other words then need more to choose from.
constexpr int kReachBesideGivenHeads = 12, kLongSentence = 400;

int16_t reach_for(const Batch& batch, const Thresholds& thresholds) {
  int nats = kReaches[thresholds.dictionary];
  if (!batch.given().empty()) nats = std::max(nats, kReachBesideGivenHeads);
  if (batch.requests[0].words > kLongSentence) nats = std::min(nats, kReachBesideGivenHeads);
  return static_cast<int16_t>(nats * kScoreUnit);
}

}  // namespace

std::unique_ptr<Scorer> DenseModel::make_scorer() const {
  return std::make_unique<DenseScorer>(*this);
}

DenseScorer::DenseScorer(const DenseModel& model)
    : model_(model),
      vectors_(model.network),
      tagger_(model),
      labeller_(model),
      entities_(model.network) {}

// One batch goes through all the layers while its vectors are in the cache.
Scorer::BatchLimits DenseScorer::batch_limits() const { return {1024, 0, 1}; }

void DenseScorer::read(Document& document, AnnotationOptions annotations) {
  document_ = &document, annotations_ = annotations;
  missing_.clear();
  tagger_.forget_lemmas();
  if (annotations.scores) {
    label_scores_.reset(document.words(), model_.label_names().size());
    tag_scores_.reset(document.words(), tag_inventory().coarse_tags());
  }
  for (const Sentence& sentence : document.sentences) {
    const Span<Analysis> words(document.analyses.data() + sentence.first_word, sentence.words);
    missing_.push_back(find_missing_columns(model_.network.inventory, !model_.lemmas.empty(), words,
                                            annotations.retag));
  }
}

void DenseScorer::load(const Batch& batch) {
  const int positions = batch.last_word() + 1;
  all_.clear(), words_.clear();
  word_at_.assign(positions, nullptr);
  for (size_t number = 0; number < batch.sentences.size(); ++number) {
    const Request& request = batch.requests[number];
    for (int at = 0; at < request.words; ++at) {
      const int position = batch.sentences[number].root + 1 + at, own = at - request.own_start();
      word_at_[position] =
          &document_->analyses[own < 0 ? request.borrowed : request.first_word + own];
      words_.push_back(word_at_[position]);
      all_.positions.push_back(static_cast<uint16_t>(position));
    }
    all_.end_sentence();
  }
  vectors_.load(words_, all_, positions);
  tagger_.start(word_at_);
  stopwatch_.lap(kWordTypes);
}

void DenseScorer::run_layer(size_t stage, const WordLists& words, const Thresholds& thresholds) {
  vectors_.run_layer(stage, words);
  cost_.spent += words.positions.size() * model_.network.multiplications(stage);
  stopwatch_.lap(stage == 0 ? kFirstLayer : kLaterLayers);
  vectors_.multiply_pairs(words, is_open_.data());
  stopwatch_.lap(kCandidates);
  // A tag that two layers have left in doubt is seldom repaired by a third.
  tagger_.choose_coarse_tags(vectors_, words.positions, thresholds.label_margin >> stage);
  stopwatch_.lap(kTagging);
}

void DenseScorer::propose(Batch& batch, const Thresholds& thresholds) {
  load(batch);
  for (size_t layer = 0; layer < model_.stages(); ++layer)
    cost_.unpruned += words_.size() * model_.network.multiplications(layer);
  is_open_.assign(word_at_.size(), true);
  run_layer(0, all_, thresholds);

  const int16_t reach = reach_for(batch, thresholds);
  int16_t* scratch = room_for(scratch_, in_panels(batch.requests[0].words));
  batch.arcs.propose(batch.sentences, batch.given(), model_.style(), fresh_arcs_,
                     [&](Extent sentence, int word, CandidateList& list) {
                       const int first = sentence.root + 1, start = list.count;
                       list.count += kernels_.list_heads(
                           vectors_.products(word), vectors_.scores(word), sentence.words,
                           word - first, reach, first, scratch, list.heads + start);
                       // Most words have a few, and a loop of a fixed length is not mispredicted.
                       for (int four = start; four < list.count; four += 4) {
                         for (int at = four; at < four + 4; ++at)
                           list.arcs[at] = make_part(list.heads[at], word, at, 0);
                       }
                     });
}

void DenseScorer::list_live_words(const Batch& batch, bool keep_all) {
  is_open_.assign(word_at_.size(), false);
  is_live_.assign(word_at_.size(), false);
  for (const Part& arc : batch.arcs.open()) is_open_[arc.modifier()] = is_live_[arc.head()] = true;
  live_.positions.resize(last_live_.positions.size());
  live_.starts.resize(1);
  int count = 0;
  for (int sentence = 0; sentence < last_live_.sentences(); ++sentence) {
    for (int at = last_live_.starts[sentence]; at < last_live_.starts[sentence + 1]; ++at) {
      const uint16_t word = live_.positions[count] = last_live_.positions[at];
      count += keep_all | is_open_[word] | is_live_[word] | tagger_.in_doubt(word);
    }
    live_.starts.push_back(count);
  }
  live_.positions.resize(count);
}

void DenseScorer::score(size_t stage, Batch& batch, const Thresholds& thresholds) {
  if (stage > 0) {
    last_live_ = stage == 1 ? all_ : live_;
    list_live_words(batch, thresholds.label_margin == Thresholds::kOff);
    run_layer(stage, live_, thresholds);
  }
  int32_t* scores = batch.arcs.open_scores();
  for (const Part& arc : batch.arcs.open()) {
    const int word = arc.modifier(), head = arc.head(), is_word = mask_if(word_at_[head]);
    const int bin = kRootBin + ((arc_bin(head - word) - kRootBin) & is_word);
    *scores++ = vectors_.scores(word)[bin] +
                (vectors_.products(word)[vectors_.column(head) & is_word] & is_word);
  }
  stopwatch_.lap(kCandidates);
}

void DenseScorer::keep_tag_scores(const Batch& batch) {
  batch.for_each_own_word([&](size_t word, int position) {
    if (tagger_.coarse_tag(position) < 0) return;
    const Span<int16_t> kept = tag_scores_.record(word, tagger_.coarse_tag(position));
    std::copy_n(vectors_.scores(position) + kArcBins, kept.size(), kept.begin());
  });
}

void DenseScorer::label(Batch& batch, const Thresholds&) {
  for (size_t number = 0; number < batch.sentences.size(); ++number) {
    if (missing(batch.requests[number].sentence).any_tag())
      tagger_.list_for_full_tags(batch.sentences[number]);
  }
  tagger_.choose_full_tags(vectors_);
  for (size_t number = 0; number < batch.sentences.size(); ++number) {
    const Request& request = batch.requests[number];
    const Span<Analysis> words(&document_->analyses[request.first_word],
                               request.words - request.own_start());
    tagger_.fill(words, batch.sentences[number].root + 1 + request.own_start(),
                 missing(request.sentence));
  }
  tagger_.reconsider(vectors_);
  if (annotations_.scores) keep_tag_scores(batch);
  stopwatch_.lap(kTagging);
  labeller_.label(batch, vectors_, all_.positions, word_at_, tagger_.whole_tags());
  if (annotations_.scores) {
    batch.for_each_own_word([&](size_t word, int position) {
      const Span<int16_t> kept = label_scores_.record(word, batch.labels[position]);
      std::copy_n(labeller_.scores(position), kept.size(), kept.begin());
    });
  }
  if (annotations_.entities) entities_.find(batch, vectors_, all_, *document_);
}

}  // namespace pydfs
