#include "parse/winners.h"

#include <cstdlib>
#include <numeric>

namespace pydfs {
namespace {

uint32_t slot_of(uint32_t index, size_t group) {
  return (index + (static_cast<uint32_t>(group) << 27)) * 0x9E3779B1u >> (32 - kWinnerTableBits);
}

// A sigmoid in integers, so that every CPU makes the same decisions.
int32_t squash(int32_t score) { return score * kScoreUnit / (std::abs(score) + 2 * kScoreUnit); }

}  // namespace

void WinnerPicker::start(const Arcs& arcs) {
  memory_.assign(arcs.all().size(), Memory{});
  winning_heads_.assign(arcs.words() + 1, kNoHead);
  tops_.resize(arcs.words() + 1);
  std::iota(tops_.begin(), tops_.end(), 0);
  winners_.reset(arcs.words());
  root_ = 0;
}

void WinnerPicker::pick(const Model& model, const Context& context, const Keys* keys, size_t stage,
                        int32_t threshold, const Oracle& oracle, Arcs& arcs) {
  const TreeStyle style = model.style();
  search_.first_order(arcs, {false, style.single_root});
  survey_tree(arcs);
  if (!oracle.decides) add_feature_sums(model, context, keys, stage, arcs);
  const int32_t* weights = model.winner_meta_weights(stage);
  for (const int word : contenders_) {
    const int id = search_.tree()[word];
    const Part& arc = arcs.all()[id];
    const Meta meta = meta_features(arcs, word);
    int64_t score = 0;
    for (int at = 0; at < kWinnerMetaFeatures; ++at) score += int64_t{weights[at]} * meta[at];
    score = score / kScoreUnit + memory_[id].feature_sum;
    const int gold = oracle.heads.empty() ? kNoHead : oracle.heads[word];
    if (oracle.examples && gold != kNoHead) {
      record(model, context, keys, stage, arc, meta, gold == arc.head(), *oracle.examples);
    }
    if (oracle.decides ? gold == arc.head() : score >= threshold) declare_winner(arc, style);
  }
  for (size_t place = 0; place < arcs.open().size(); ++place) {
    const int id = arcs.open_arcs()[place];
    int16_t* leads = memory_[id].leads;
    std::copy_backward(leads, leads + kHistory - 1, leads + kHistory);
    leads[0] = static_cast<int16_t>(arcs.lead(id) / 2);
  }
  drop_losers(style, arcs);
}

// Weights on parsing features are shared by the stages, so an arc needs each group's only once.
void WinnerPicker::add_feature_sums(const Model& model, const Context& context, const Keys* keys,
                                    size_t stage, const Arcs& arcs) {
  const int16_t* weights = model.winner_weights().data();
  for (size_t number = 0; number <= stage; ++number) {
    pending_.clear();
    pending_arcs_.clear();
    for (const int word : contenders_) {
      const int id = search_.tree()[word];
      if (memory_[id].groups != number) continue;
      pending_.push_back(arcs.all()[id]);
      pending_arcs_.push_back(id);
    }
    if (pending_.empty()) continue;
    const Group& group = model.groups(kArcGroup)[number];
    const uint32_t* indices = group.indices(context, keys[number], pending_, scratch_);
    for (const int id : pending_arcs_) {
      int32_t sum = 0;
      for (size_t lane = 0; lane < group.size(); ++lane)
        sum += weights[slot_of(indices[lane], number)];
      memory_[id].feature_sum += sum;
      ++memory_[id].groups;
      indices += group.stride();
    }
  }
}

void WinnerPicker::survey_tree(const Arcs& arcs) {
  contenders_.clear();
  for (const int word : arcs.open_words()) {
    const auto [begin, end] = arcs.open_range(word);
    if (std::count(arcs.open_arcs() + begin, arcs.open_arcs() + end, search_.tree()[word])) {
      contenders_.push_back(word);
    }
  }
  tree_.reset(arcs.words());
  rival_root_lead_ = -kMaxLead;
  for (int word = 1; word <= arcs.words(); ++word) {
    const int head = search_.heads()[word], first = arcs.candidates(word).begin;
    if (head == 0) continue;
    tree_.add(head, word);
    if (arcs.all()[first].head() == 0)
      rival_root_lead_ = std::max(rival_root_lead_, arcs.lead(first));
  }
}

WinnerPicker::Meta WinnerPicker::meta_features(const Arcs& arcs, int word) const {
  const int id = search_.tree()[word], head = search_.heads()[word];
  const int32_t lead = arcs.lead(id);
  const Arcs::Range rivals = arcs.open_range(word);
  int close_rivals = 0;
  for (int place = rivals.begin; place < rivals.end; ++place) {
    close_rivals += arcs.lead(arcs.open_arcs()[place]) > -4 * kScoreUnit;
  }
  int32_t reverse_lead = -kMaxLead;
  if (head != 0) {
    const Arcs::Range into_head = arcs.open_range(head);
    for (int place = into_head.begin; place < into_head.end; ++place) {
      if (arcs.open()[place].head() == word) reverse_lead = arcs.lead(arcs.open_arcs()[place]);
    }
  }
  const int16_t* history = memory_[id].leads;
  return {kScoreUnit,  // which group comes next
          squash(lead),
          std::clamp(lead, -4 * kScoreUnit, 12 * kScoreUnit) / 4,
          squash(2 * history[0]),
          squash(2 * history[1]),
          squash(2 * history[2]),
          squash(close_rivals * kScoreUnit),
          squash(rivals.size() * kScoreUnit / 4),
          squash(reverse_lead),
          head == 0 ? squash(rival_root_lead_) : 0,
          head == 0 ? kScoreUnit : squash(arcs.lead(search_.tree()[head])),
          head != 0 && tree_.crosses(head, word) ? kScoreUnit : 0,
          head != 0 && winning_heads_[head] != kNoHead ? kScoreUnit : 0,
          head == 0 ? 0 : squash(std::abs(head - word) * kScoreUnit)};
}

void WinnerPicker::record(const Model& model, const Context& context, const Keys* keys,
                          size_t stage, const Part& arc, const Meta& meta, bool correct,
                          WinnerExamples& examples) {
  for (size_t number = 0; number <= stage; ++number) {
    const Group& group = model.groups(kArcGroup)[number];
    const uint32_t* indices = group.indices(context, keys[number], {&arc, 1}, scratch_);
    for (size_t lane = 0; lane < group.size(); ++lane) {
      examples.columns.push_back(slot_of(indices[lane], number));
    }
  }
  examples.values.resize(examples.columns.size(), 1);
  const int first = (1 << kWinnerTableBits) + static_cast<int>(stage) * kWinnerMetaFeatures;
  for (int at = 0; at < kWinnerMetaFeatures; ++at) {
    examples.columns.push_back(first + at);
    examples.values.push_back(static_cast<float>(meta[at]) / kScoreUnit);
  }
  examples.row_starts.push_back(static_cast<int32_t>(examples.columns.size()));
  examples.correct.push_back(correct);
}

int WinnerPicker::top(int word) {
  while (tops_[word] != word) word = tops_[word] = tops_[tops_[word]];
  return word;
}

// The best tree is found without the projective constraint, so its own arcs may cross a winner.
void WinnerPicker::declare_winner(const Part& arc, TreeStyle style) {
  const int head = arc.head(), word = arc.modifier();
  if (top(head) == word || (style.projective && winners_.crosses(head, word))) return;
  winning_heads_[word] = head;
  tops_[word] = head;
  if (head == 0) root_ = word;
  if (style.projective) winners_.add(head, word);
}

void WinnerPicker::drop_losers(TreeStyle style, Arcs& arcs) {
  uint8_t* spared = room_for(spared_, arcs.open().size());
  const bool root_taken = style.single_root && root_ != 0;
  for (const int word : arcs.open_words()) {
    const auto [begin, end] = arcs.open_range(word);
    const int winner = winning_heads_[word];
    bool any = false;
    for (int place = begin; place < end; ++place) {
      const int head = arcs.open()[place].head();
      any |= spared[place] = winner != kNoHead ? head == winner
                                               : !(winners_.crosses(head, word) ||
                                                   (head == 0 && root_taken) || top(head) == word);
    }
    // A word whose every arc conflicts keeps them all, for the final search to sort out.
    if (!any) std::fill(spared + begin, spared + end, 1);
  }
  arcs.filter([&](int, int place) { return spared[place]; });
  arcs.rank();
}

}  // namespace pydfs
