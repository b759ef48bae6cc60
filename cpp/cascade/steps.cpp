#include "cascade/steps.h"

#include <algorithm>

namespace pydfs {
namespace {

bool is_on(int32_t threshold) { return threshold != Thresholds::kOff; }

}  // namespace

void Steps::propose(Batch& batch) {
  scorer_.propose(batch, *thresholds_);
  if (std::any_of(thresholds_->winners.begin(), thresholds_->winners.end(), is_on))
    batch.winners.reset(batch.last_word(), batch.arcs.count());
}

void Steps::score(size_t stage, Batch& batch) {
  scorer_.score(stage, batch, *thresholds_);
  scorer_.cost().parts += batch.arcs.open().size();
}

void Steps::settle(size_t stage, Batch& batch) {
  if (batch.arcs.open().empty()) return;
  batch.arcs.rank(thresholds_->margins[stage]);
  if (const int32_t threshold = thresholds_->winners[stage]; is_on(threshold))
    winners_.pick(batch, stage, threshold, policy_, model_.style());
  if (is_on(thresholds_->cascade) && scorer_.cascades_after(stage))
    pruner_.prune_by_first_order(batch, thresholds_->cascade, model_.style());
}

void Steps::decode(Batch& batch) {
  if (scorer_.has_siblings()) return decode_with_siblings(batch);
  scorer_.cost().parts += batch.arcs.open().size();
  for (const Extent sentence : batch.sentences) {
    if (search_.best_heads_are_tree(batch.arcs, sentence, model_.style())) continue;
    search_.first_order(batch.arcs, sentence, model_.style());
    search_.make_best(batch.arcs, sentence);
  }
}

void Steps::decode_with_siblings(Batch& batch) {
  SentenceGraph* choices = room_for(choices_, batch.sentences.size());
  size_t count = 0;
  for (const Extent sentence : batch.sentences)
    count += search_.prepare_second_order(batch.arcs, sentence, model_.style(), choices[count]);
  scorer_.score_siblings(batch, {choices, count});
  for (size_t at = 0; at < count; ++at)
    search_.second_order(choices[at], model_.style(), batch.arcs);
}

}  // namespace pydfs
