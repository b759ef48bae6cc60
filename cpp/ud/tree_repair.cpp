#include "ud/tree_repair.h"

#include <algorithm>
#include <limits>

#include "features/group.h"
#include "kernels/kernels.h"

namespace pydfs {
namespace {

using Relations = LabelRules::Relations;
constexpr auto named = LabelRules::relations;

constexpr Relations kObject = named("obj"), kOblique = named("obl"), kFixed = named("fixed"),
                    kGoesWith = named("goeswith"), kPunctuation = named("punct"),
                    kAdverb = named("advmod"), kDeterminer = named("det"),
                    kOnce = kObject | LabelRules::kInnerSubject,
                    kUnderPossessive = named("appos acl nmod"), kClausal = named("cop nsubj csubj"),
                    kNominal = named("nsubj obj iobj obl vocative dislocated expl nmod");
// What it is worth to keep a head that the tree chose.
constexpr int32_t kLiftCost = 3 * kScoreUnit, kNoChange = std::numeric_limits<int32_t>::max();

}  // namespace

// A quick test that lets no fault through.
bool TreeRepair::looks_sound() {
  below_.assign(tree_.words + 1, 0);
  Relations faults = 0;
  for (int word = 1; word <= tree_.words; ++word) {
    Relations& siblings = below_[tree_.heads[word]];
    faults |= relation(word) & ((siblings & kOnce) | kGoesWith);
    siblings |= relation(word);
  }
  for (int word = 1; word <= tree_.words; ++word) {
    const bool nominal = tree_.traits[word].nominal & ((relation(word) & kNominal) != 0);
    faults |= below_[word] & (rules_.barred_below(tree_.labels[word]) | nominal * kOblique |
                              rules_.is_proper_noun(tree_.traits[word]) * kFixed);
  }
  return faults == 0;
}

const int16_t* TreeRepair::ceilings(int word) const {
  const int head = tree_.heads[word];
  return rules_.ceilings(tree_.traits[word], LabelRules::Side((head != 0) + (head > word)));
}

// Whether its head is a function word that may not have it.
bool TreeRepair::is_barred(int word) const {
  const int head = tree_.heads[word];
  const Relations own = relation(word), above = relation(head);
  if (own & kAdverb && tree_.traits[word].negation && !(above & kPunctuation)) return false;
  if (own & kUnderPossessive && above & kDeterminer && tree_.traits[head].possessive) return false;
  return own & rules_.barred_below(tree_.labels[head]);
}

// Among a word's dependents.
int TreeRepair::count_errors(int head) const {
  if (head == 0) return 0;
  const WordTraits traits = tree_.traits[head];
  int faults = 0, obliques = 0;
  Relations seen = 0;
  for (int word = 1; word <= tree_.words; ++word) {
    if (tree_.heads[word] != head) continue;
    const Relations own = relation(word);
    faults += is_barred(word) + ((own & seen & kOnce) != 0);
    faults += ceilings(word)[tree_.labels[word]] == kLowestScore;
    faults += own & kFixed && rules_.is_proper_noun(traits);
    faults += own & kGoesWith && !(traits.typo && word == head + 1 && tree_.traits[word].bare_x &&
                                   tree_.analyses[word]->lemma.empty());
    obliques += (own & kOblique) != 0;
    seen |= own;
  }
  return faults +
         (traits.nominal && relation(head) & kNominal && !(seen & kClausal) ? obliques : 0);
}

void TreeRepair::try_labels(int word, Change& best) {
  const auto faults = [&] { return count_errors(word) + count_errors(tree_.heads[word]); };
  const int16_t *scores = tree_.scores + word * tree_.stride, *allowed = ceilings(word);
  const int16_t old = tree_.labels[word];
  const int before = faults();
  for (int16_t label = 0; label < label_count_; ++label) {
    const int32_t cost = scores[old] - scores[label];
    if (cost >= best.cost || allowed[label] == kLowestScore) continue;
    tree_.labels[word] = label;
    if (faults() < before) best = {cost, word, label};
  }
  tree_.labels[word] = old;
}

// Those farther out go too, or their arcs would cross the new ones.
void TreeRepair::lift_barred(int head) {
  for (const int step : {-1, 1}) {
    bool lifting = false;
    for (int word = head + step; word >= 1 && word <= tree_.words; word += step) {
      if (tree_.heads[word] != head) continue;
      lifting |= is_barred(word);
      if (lifting) tree_.heads[word] = tree_.heads[head];
    }
  }
}

// A new label leaves fewer faults, and a lift leaves words nearer the root, so this ends.
bool TreeRepair::repair(const LabelledTree& tree) {
  tree_ = tree;
  if (looks_sound()) return false;
  bool lifted = false;
  for (int head = 1; head <= tree.words; ++head) {
    if (below_[head] == 0 || count_errors(head) == 0) continue;
    Change best{kNoChange};
    for (int word = 1; word <= tree.words; ++word) {
      if (tree.heads[word] == head && tree.heads[head] != 0 && is_barred(word))
        best.cost = kLiftCost;
    }
    for (int word = 1; word <= tree.words; ++word) {
      if (word == head || tree.heads[word] == head) try_labels(word, best);
    }
    if (best.cost == kNoChange) continue;
    if (best.word != 0) {
      tree.labels[best.word] = static_cast<int16_t>(best.label);
    } else {
      lift_barred(head), lifted = true;
    }
    head = 0;
  }
  return lifted;
}

// An arc to a neighbour crosses nothing.
bool TreeRepair::uncross_punctuation(const LabelledTree& tree) {
  tree_ = tree;
  const auto is_under = [&](int word, int top) {
    while (word != 0 && word != top) word = tree.heads[word];
    return word == top;
  };
  const auto crosses = [&](int sign) {
    const auto [left, right] = std::minmax(sign, tree.heads[sign]);
    for (int word = 1; word <= tree.words; ++word) {
      const int head = tree.heads[word];
      const bool inside = word > left && word < right;
      if (inside ? head < left || head > right
                 : word != left && word != right && head > left && head < right)
        return true;
    }
    return false;
  };
  bool changed = false;
  for (int sign = 1; sign <= tree.words; ++sign) {
    if (!(relation(sign) & kPunctuation) || !crosses(sign)) continue;
    for (const int neighbour : {sign - 1, sign + 1}) {
      if (neighbour < 1 || neighbour > tree.words || is_under(neighbour, sign)) continue;
      tree.heads[sign] = neighbour, changed = true;
      break;
    }
  }
  return changed;
}

}  // namespace pydfs
