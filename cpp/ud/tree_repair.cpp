#include "ud/tree_repair.h"

#include <algorithm>
#include <limits>

#include "features/group.h"
#include "kernels/kernels.h"

namespace pydfs {
namespace {

using Relations = LabelRules::Relations;
constexpr auto relations_named = LabelRules::relations;

constexpr Relations kObject = relations_named("obj"), kOblique = relations_named("obl"),
                    kFixed = relations_named("fixed"), kGoesWith = relations_named("goeswith"),
                    kPunctuation = relations_named("punct"), kAdverb = relations_named("advmod"),
                    kDeterminer = relations_named("det"),
                    kOnce = kObject | LabelRules::kInnerSubject,
                    kUnderPossessive = relations_named("appos acl nmod"),
                    kClausal = relations_named("cop nsubj csubj"),
                    kNominal = relations_named("nsubj obj iobj obl vocative dislocated expl nmod");
// What it is worth to keep a head that the tree chose.
constexpr int32_t kLiftCost = 3 * kScoreUnit, kNoChange = std::numeric_limits<int32_t>::max();

}  // namespace

// A quick test with false alarms, but no misses.
bool TreeRepair::looks_valid() {
  below_.assign(tree_.words + 1, 0);
  Relations errors = 0;
  for (int word = 1; word <= tree_.words; ++word) {
    Relations& siblings = below_[tree_.heads[word]];
    errors |= relation(word) & ((siblings & kOnce) | kGoesWith);
    siblings |= relation(word);
  }
  for (int word = 1; word <= tree_.words; ++word) {
    const bool nominal = tree_.traits[word].nominal & ((relation(word) & kNominal) != 0);
    errors |= below_[word] & (rules_.forbidden_below(tree_.labels[word]) | nominal * kOblique |
                              rules_.is_proper_noun(tree_.traits[word]) * kFixed);
  }
  return errors == 0;
}

const int16_t* TreeRepair::ceilings(int word) const {
  const int head = tree_.heads[word];
  return rules_.ceilings(tree_.traits[word], LabelRules::Side((head != 0) + (head > word)));
}

// Whether its head is a function word that may not have it.
bool TreeRepair::is_forbidden(int word) const {
  const int head = tree_.heads[word];
  const Relations own = relation(word), above = relation(head);
  if (own & kAdverb && tree_.traits[word].negation && !(above & kPunctuation)) return false;
  if (own & kUnderPossessive && above & kDeterminer && tree_.traits[head].possessive) return false;
  return own & rules_.forbidden_below(tree_.labels[head]);
}

// Counts the rule violations among a word's dependents.
int TreeRepair::count_errors(int head) const {
  if (head == 0) return 0;
  const WordTraits traits = tree_.traits[head];
  int errors = 0, obliques = 0;
  Relations seen = 0;
  for (int word = 1; word <= tree_.words; ++word) {
    if (tree_.heads[word] != head) continue;
    const Relations own = relation(word);
    errors += is_forbidden(word) + ((own & seen & kOnce) != 0);
    errors += ceilings(word)[tree_.labels[word]] == kLowestScore;
    errors += own & kFixed && rules_.is_proper_noun(traits);
    errors += own & kGoesWith && !(traits.typo && word == head + 1 && tree_.traits[word].bare_x &&
                                   tree_.analyses[word]->lemma.empty());
    obliques += (own & kOblique) != 0;
    seen |= own;
  }
  return errors +
         (traits.nominal && relation(head) & kNominal && !(seen & kClausal) ? obliques : 0);
}

void TreeRepair::try_labels(int word, Change& best) {
  const auto errors = [&] { return count_errors(word) + count_errors(tree_.heads[word]); };
  const int16_t *scores = tree_.scores + word * tree_.stride, *allowed = ceilings(word);
  const int16_t old = tree_.labels[word];
  const int before = errors();
  for (int16_t label = 0; label < label_count_; ++label) {
    const int32_t cost = scores[old] - scores[label];
    if (cost >= best.cost || allowed[label] == kLowestScore ||
        !rules_.fits_lemma(label, *tree_.analyses[word]))
      continue;
    tree_.labels[word] = label;
    if (errors() < before) best = {cost, word, label};
  }
  tree_.labels[word] = old;
}

// Those farther out go too, or their arcs would cross the new ones.
void TreeRepair::lift_forbidden(int head) {
  for (const int step : {-1, 1}) {
    bool lifting = false;
    for (int word = head + step; word >= 1 && word <= tree_.words; word += step) {
      if (tree_.heads[word] != head) continue;
      lifting |= is_forbidden(word);
      if (lifting) tree_.heads[word] = tree_.heads[head];
    }
  }
}

// A new label leaves fewer errors, and a lift leaves words nearer the root, so this ends.
bool TreeRepair::repair(const LabelledTree& tree) {
  tree_ = tree;
  if (looks_valid()) return false;
  bool lifted = false;
  for (int head = 1; head <= tree.words; ++head) {
    if (below_[head] == 0 || count_errors(head) == 0) continue;
    Change best{kNoChange};
    for (int word = 1; word <= tree.words; ++word) {
      if (tree.heads[word] == head && tree.heads[head] != 0 && is_forbidden(word))
        best.cost = kLiftCost;
    }
    for (int word = 1; word <= tree.words; ++word) {
      if (word == head || tree.heads[word] == head) try_labels(word, best);
    }
    if (best.cost == kNoChange) continue;
    if (best.word != 0) {
      tree.labels[best.word] = static_cast<int16_t>(best.label);
    } else {
      lift_forbidden(head), lifted = true;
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
  const auto crosses = [&](int mark) {
    const auto [left, right] = std::minmax(mark, tree.heads[mark]);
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
  for (int mark = 1; mark <= tree.words; ++mark) {
    if (!(relation(mark) & kPunctuation) || !crosses(mark)) continue;
    for (const int neighbour : {mark - 1, mark + 1}) {
      if (neighbour < 1 || neighbour > tree.words || is_under(neighbour, mark)) continue;
      tree.heads[mark] = neighbour, changed = true;
      break;
    }
  }
  return changed;
}

}  // namespace pydfs
