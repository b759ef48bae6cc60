// Repairs a labelled tree that breaks a rule of Universal Dependencies about a word and its
// dependents, such as two subjects, by the change that costs least score.
#pragma once

#include <vector>

#include "ud/label_rules.h"

namespace pydfs {

// Entry 0 of each list is the root's.
struct LabelledTree {
  int words;
  const Analysis* const* analyses;
  const WordTraits* traits;
  const int16_t* scores;  // for each word, a row with every label's
  size_t stride;
  int* heads;
  int16_t* labels;
};

// One thread's workspace.
class TreeRepair {
 public:
  TreeRepair(const LabelRules& rules, int label_count) : rules_(rules), label_count_(label_count) {}

  // Each returns whether it changed a head.
  bool repair(const LabelledTree& tree);
  // Punctuation may cross no arc.
  bool uncross_punctuation(const LabelledTree& tree);

 private:
  struct Change {
    int32_t cost;
    int word = 0, label = 0;  // With no word, dependents are lifted.
  };

  bool looks_valid();
  LabelRules::Relations relation(int word) const { return rules_.relation(tree_.labels[word]); }
  const int16_t* ceilings(int word) const;
  bool is_forbidden(int word) const;
  int count_errors(int head) const;
  void try_labels(int word, Change& best);
  void lift_forbidden(int head);

  const LabelRules& rules_;
  const int label_count_;
  LabelledTree tree_{};
  std::vector<LabelRules::Relations> below_;
};

}  // namespace pydfs
