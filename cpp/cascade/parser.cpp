#include "cascade/parser.h"

#include <algorithm>

#include "cascade/loop.h"

namespace pydfs {
namespace {

// The steps, with an observer and a stopwatch around them.
struct WatchedSteps {
  Steps& steps;
  Observer& observer;
  Stopwatch& stopwatch;
  Parser::Goal goal;

  void propose(Batch& batch) {
    steps.propose(batch);
    observer.proposed(batch);
    stopwatch.lap(kCandidates);
  }
  void score(size_t stage, Batch& batch) {
    steps.score(stage, batch);
    if (!batch.arcs.open().empty()) observer.scored(batch, stage);
  }
  void settle(size_t stage, Batch& batch) {
    const bool had_arcs = !batch.arcs.open().empty();
    steps.settle(stage, batch);
    if (had_arcs) observer.settled(batch, stage);
    stopwatch.lap(kPruning);
  }
  void decode(Batch& batch) {
    steps.decode(batch);
    stopwatch.lap(kDecoding);
  }
  void label(Batch& batch) {
    if (goal == Parser::kHeads) return;
    steps.label(batch);
    observer.labelled(batch);
    stopwatch.lap(kLabelling);
  }
};

}  // namespace

void Parser::parse(Span<const Request> requests, const Thresholds& thresholds, Goal goal,
                   Observer* observer) {
  Observer silent;
  WatchedSteps steps{steps_, observer ? *observer : silent, scorer_.stopwatch(), goal};
  steps_.use(thresholds);
  sort(requests);
  const size_t round_words = scorer_.batch_limits().round_words;
  for (size_t next = 0; next < requests_.size();) {
    size_t count = 0;
    for (size_t words = 0; next < requests_.size() && words < round_words; ++count) {
      for (const size_t end = fill_batch(next, count); next < end; ++next)
        words += requests_[next].words;
    }
    const Span<Batch> round(batches_.data(), count);
    scorer_.start_round(round);
    parse_round(round, thresholds.used_stages(), steps);
    for (const Batch& batch : round) keep_trees(batch, goal);
  }
}

// Longest first, so that a batch's sentences are alike, and its buffers soon stop growing.
void Parser::sort(Span<const Request> requests) {
  order_.clear(), starts_.clear(), requests_.clear();
  size_t words = 0;
  for (uint32_t at = 0; at < requests.size(); ++at) {
    order_.push_back(uint64_t{~uint32_t(requests[at].words)} << 32 | at);
    starts_.push_back(std::exchange(words, words + requests[at].words));
  }
  std::sort(order_.begin(), order_.end());
  for (const uint64_t key : order_) requests_.push_back(requests[uint32_t(key)]);
  room_for(trees_, words);
}

// Returns the number of the first request that is left for the next batch.
size_t Parser::fill_batch(size_t first, size_t number) {
  if (number == batches_.size()) batches_.emplace_back();
  Batch& batch = batches_[number];
  const Scorer::BatchLimits batch_limits = scorer_.batch_limits();
  batch.sentences.assign(1, {0, requests_[first].words});
  size_t end = first + 1;
  for (; end < requests_.size(); ++end) {
    const Extent sentence{batch.last_word() + batch_limits.padding + 1, requests_[end].words};
    if (size_t(sentence.last()) > batch_limits.batch_positions) break;
    if (!requests_[first].given.empty() || !requests_[end].given.empty()) break;
    batch.sentences.push_back(sentence);
  }
  batch.number = number;
  batch.requests = {&requests_[first], end - first};
  return end;
}

void Parser::keep_trees(const Batch& batch, Goal goal) {
  const uint64_t* key = &order_[batch.requests.data() - requests_.data()];
  const Arcs& arcs = batch.arcs;
  for (const Extent sentence : batch.sentences) {
    Attachment* tree = &trees_[starts_[uint32_t(*key++)]];
    for (int word = sentence.root + 1; word <= sentence.last(); ++word) {
      *tree++ = {int16_t(arcs.best_heads()[word] - sentence.root),
                 goal == kHeads ? int16_t{0} : batch.labels[word],
                 int16_t(arcs.lead(arcs.best(word)))};
    }
  }
}

}  // namespace pydfs
