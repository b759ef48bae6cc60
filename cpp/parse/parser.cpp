#include "parse/parser.h"

#include <algorithm>

namespace pydfs {
namespace {

constexpr int32_t kOff = Thresholds::kOff;

uint64_t count_templates(const std::vector<Group>& groups) {
  uint64_t count = 0;
  for (const Group& group : groups) count += group.size();
  return count;
}

}  // namespace

void Parser::find_heads(const Request& request, const Thresholds& thresholds) {
  Observer silent;
  Observer& observer = request.observer ? *request.observer : silent;
  const std::vector<Group>& groups = model_.groups(kArcGroup);

  context_.load(request.words, model_.tags());
  arcs_.propose(model_, context_, request.given);
  cost_.unpruned += arcs_.open().size() * count_templates(groups);
  if (thresholds.vine != kOff) {
    cost_.spent += vine_.prune_by_vine(model_, context_, thresholds.vine, arcs_) *
                   count_templates(model_.groups(kVineGroup));
  }
  const auto is_on = [](int32_t threshold) { return threshold != kOff; };
  if (std::any_of(thresholds.winners.begin(), thresholds.winners.end(), is_on))
    winners_.start(arcs_);
  observer.proposed(*this);

  for (size_t stage = 0; stage < groups.size() && !arcs_.open().empty(); ++stage) {
    score(stage);
    observer.scored(*this, stage);
    prune(stage, request, thresholds);
    observer.pruned(*this, stage);
  }
  if (model_.groups(kSiblingGroup).empty()) {
    search_.first_order(arcs_, model_.style());
  } else {
    decode_with_siblings(request, thresholds);
  }
}

void Parser::score(size_t stage) {
  const Group& group = model_.groups(kArcGroup)[stage];
  if (group.reads_tree()) context_.read_tree(arcs_.best_heads());
  group.compute_keys(context_, kModifierRole, arcs_.open_words(), keys_[stage]);
  group.compute_keys(context_, kHeadRole, arcs_.open_heads(), keys_[stage]);
  group.score(context_, keys_[stage], arcs_.open(), arcs_.open_scores(), scratch_);
  cost_.spent += arcs_.open().size() * group.size();
  arcs_.rank();
}

void Parser::prune(size_t stage, const Request& request, const Thresholds& thresholds) {
  if (const int32_t margin = thresholds.margins[stage]; margin != kOff) {
    const int* open = arcs_.open_arcs();
    arcs_.filter([&](int, int place) { return arcs_.lead(open[place]) >= -margin; });
  }
  if (const int32_t threshold = thresholds.winners[stage]; threshold != kOff) {
    winners_.pick(model_, context_, keys_, stage, threshold, request.oracle, arcs_);
  }
}

void Parser::decode_with_siblings(const Request& request, const Thresholds& thresholds) {
  const std::vector<Group>& groups = model_.groups(kSiblingGroup);
  const TreeStyle style = model_.style();
  const uint64_t templates = count_templates(groups);
  if (arcs_.all().size() > request.words.size()) {
    cost_.unpruned += siblings_.count_unpruned(arcs_, style.single_root) * templates;
  }
  if (thresholds.cascade != kOff) vine_.prune_by_first_order(model_, thresholds.cascade, arcs_);
  if (!search_.prepare_second_order(arcs_, style)) return;
  if (std::any_of(groups.begin(), groups.end(), [](const Group& g) { return g.reads_tree(); })) {
    context_.read_tree(search_.heads());
  }
  cost_.spent += siblings_.score(model_, context_, search_.graph()) * templates;
  if (request.observer) request.observer->scored_siblings(*this);
  search_.second_order(arcs_, style);
}

void Parser::find_labels(const Thresholds& thresholds) {
  context_.read_tree(heads());
  labeller_.label(model_, context_, heads(), thresholds.label_margin);
}

int confidence(Span<const int16_t> knots, int32_t lead) {
  const int along =
      std::clamp(lead - kConfidenceStart, 0, (kConfidenceKnots - 1) * kConfidenceStep);
  const int below = std::min(along / kConfidenceStep, kConfidenceKnots - 2);
  const int past = along - below * kConfidenceStep;
  return knots[below] + (knots[below + 1] - knots[below]) * past / kConfidenceStep;
}

}  // namespace pydfs
