#include "cascade/winners.h"

#include <cstdlib>

namespace pydfs {
namespace {

// A sigmoid in integers, so that every CPU makes the same decisions.
int32_t squash(int32_t score) { return score * kScoreUnit / (std::abs(score) + 2 * kScoreUnit); }

}  // namespace

void WinnerPicker::pick(Batch& batch, size_t stage, int32_t threshold, WinnerPolicy& policy,
                        TreeStyle style) {
  Arcs& arcs = batch.arcs;
  WinnerState& state = batch.winners;
  candidates_.clear();
  tree_.reset(batch.last_word());
  for (auto* by_position : {&tree_arcs_, &tree_heads_, &rival_root_leads_})
    room_for(*by_position, batch.last_word() + 1);
  const uint16_t* open = arcs.open_words().begin();
  for (size_t number = 0; number < batch.sentences.size(); ++number) {
    const Extent sentence = batch.sentences[number];
    while (open != arcs.open_words().end() && *open < sentence.root) ++open;
    if (open != arcs.open_words().end() && *open <= sentence.last())
      survey_tree(batch, number, style);
  }

  policy.prepare(batch, stage, candidates_);
  for (const WinnerCandidate& candidate : candidates_) {
    const int root = batch.sentences[candidate.sentence].root;
    const int head = candidate.arc.head(), word = candidate.arc.modifier();
    if (policy.wins(batch, stage, candidate, meta_features(state, arcs, root, word), threshold))
      state.declare_winner(head, word, head == root, style);
  }
  drop_losers(batch, style);
  for (const Part& arc : arcs.open()) {
    const int id = arcs.id(arc);
    int16_t* leads = state.memory[id].leads;
    for (int age = WinnerState::kHistory - 1; age > 0; --age) leads[age] = leads[age - 1];
    leads[0] = static_cast<int16_t>(arcs.lead(id) / 2);
  }
  arcs.rank();
}

void WinnerPicker::survey_tree(const Batch& batch, size_t number, TreeStyle style) {
  const Arcs& arcs = batch.arcs;
  const Extent sentence = batch.sentences[number];
  if (const TreeStyle any{false, style.single_root};
      search_.best_heads_are_tree(arcs, sentence, any)) {
    search_.take_best_heads(arcs, sentence);
  } else {
    search_.first_order(arcs, sentence, any);
  }
  const int root = sentence.root;
  int32_t& rival_root_lead = rival_root_leads_[root] = -kMaxLead;
  for (int word = root + 1; word <= sentence.last(); ++word) {
    const int arc = tree_arcs_[word] = search_.tree()[word - root];
    const int head = tree_heads_[word] = arcs.head(arc), first = arcs.candidates(word).begin;
    const auto [begin, end] = arcs.open_range(word);
    const auto in_tree = [&](const Part& open) { return open.head() == head; };
    if (begin != end &&
        (arc == arcs.best(word) ||
         std::any_of(arcs.open().begin() + begin, arcs.open().begin() + end, in_tree))) {
      candidates_.push_back({make_arc(head, word), arc, number});
    }
    if (head == root) continue;
    tree_.add(head, word);
    if (arcs.head(first) == root) rival_root_lead = std::max(rival_root_lead, arcs.lead(first));
  }
}

WinnerMeta WinnerPicker::meta_features(const WinnerState& state, const Arcs& arcs, int root,
                                       int word) const {
  const int id = tree_arcs_[word], head = tree_heads_[word];
  const int32_t lead = arcs.lead(id);
  const Arcs::Range rivals = arcs.open_range(word);
  int close_rivals = 0;
  for (int place = rivals.begin; place < rivals.end; ++place) {
    close_rivals += arcs.lead(arcs.id(arcs.open()[place])) > -4 * kScoreUnit;
  }
  int32_t reverse_lead = -kMaxLead;
  if (head != root) {
    const Arcs::Range into_head = arcs.open_range(head);
    for (int place = into_head.begin; place < into_head.end; ++place) {
      if (arcs.open()[place].head() == word) reverse_lead = arcs.lead(arcs.id(arcs.open()[place]));
    }
  }
  const int16_t* history = state.memory[id].leads;
  return {kScoreUnit,  // which stage comes next
          squash(lead),
          std::clamp(lead, -4 * kScoreUnit, 12 * kScoreUnit) / 4,
          squash(2 * history[0]),
          squash(2 * history[1]),
          squash(2 * history[2]),
          squash(close_rivals * kScoreUnit),
          squash(rivals.size() * kScoreUnit / 4),
          squash(reverse_lead),
          head == root ? squash(rival_root_leads_[root]) : 0,
          head == root ? kScoreUnit : squash(arcs.lead(tree_arcs_[head])),
          head != root && tree_.crosses(head, word) ? kScoreUnit : 0,
          head != root && state.winning_heads[head] != kNoHead ? kScoreUnit : 0,
          head == root ? 0 : squash(std::abs(head - word) * kScoreUnit)};
}

void WinnerPicker::drop_losers(Batch& batch, TreeStyle style) {
  Arcs& arcs = batch.arcs;
  WinnerState& state = batch.winners;
  uint8_t* survives = room_for(survives_, arcs.open().size());
  const Extent* sentence = batch.sentences.data();
  const auto is_taken_root = [&](int head) {
    return head == sentence->root && style.single_root && state.winning_heads[head] != kNoHead;
  };
  for (const int word : arcs.open_words()) {
    while (sentence->last() < word) ++sentence;
    const auto [begin, end] = arcs.open_range(word);
    const int winner = state.winning_heads[word];
    bool any = false;
    for (int place = begin; place < end; ++place) {
      const int head = arcs.open()[place].head();
      any |= survives[place] = winner != kNoHead
                                   ? head == winner
                                   : !(state.crossings.crosses(head, word) || is_taken_root(head) ||
                                       state.top(head) == word);
    }
    // A word whose every arc conflicts keeps them all, for the final search to sort out.
    if (!any) std::fill(survives + begin, survives + end, 1);
  }
  arcs.filter([&](int, int place) { return survives[place]; });
}

}  // namespace pydfs
