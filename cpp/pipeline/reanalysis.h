// Analyses one sentence by the joint scores of a dense model and its teacher, under the same
// constraints as the dense model alone: given columns, the label rules and tree repair.
#pragma once

#include <vector>

#include "decode/chu_liu_edmonds.h"
#include "decode/eisner.h"
#include "dense/sentence_scores.h"
#include "morphology/missing_columns.h"
#include "pipeline/teacher.h"

namespace pydfs {

// One thread's workspace.
class Reanalysis {
 public:
  struct Input {
    std::vector<Analysis> words;  // as they came, before any tagging
    MissingColumns missing;
    // Some tree over the words, so that pruning always leaves one. Entry 0 of each list is unused.
    std::vector<int> heads;
    std::vector<bool> is_fixed;  // whether the word must keep that head
    bool may_repair, wants_entities;
  };
  // Its strings last until the next call of `run`, except that lemmas last until `forget_lemmas`.
  struct Word {
    Analysis analysis;
    int head;
    std::string_view label, entity;
    int16_t head_confidence, label_confidence, tag_confidence;  // in thousandths
  };

  explicit Reanalysis(const DenseModel& model);

  const std::vector<Word>& run(const Input& input, Opinion& opinion);
  void forget_lemmas() { lemmatizer_.forget(); }

 private:
  void choose_entities(Opinion& opinion);
  void choose_coarse_tags(Opinion& opinion);
  void choose_full_tags(MissingColumns missing, Opinion& opinion);
  int best_full_tag(int word);
  void find_lemmas(const Input& input);
  void choose_heads(const Input& input, Opinion& opinion);
  void list_likely_arcs(const Input& input);
  void choose_labels(Opinion& opinion);
  void repair();

  bool may_be_corrected(int word) const;
  int size() const { return static_cast<int>(words_.size()); }

  const DenseModel& model_;
  const TagInventory& inventory_;
  SentenceScores fast_;
  GivenTags given_tags_;
  Lemmatizer lemmatizer_;
  EntityDecoder entity_decoder_;
  Graph<double> graph_;
  Eisner<double> eisner_;
  ChuLiuEdmonds<double> chu_liu_edmonds_;
  TreeRepair tree_repair_;
  TreeCheck is_tree_;

  std::vector<Analysis> words_;
  std::vector<Word> result_;
  ScoreMatrix tag_scores_, arc_scores_, label_scores_;
  // These count words from 1.
  std::vector<int> coarse_tags_, heads_;
  std::vector<int16_t> labels_;
  std::vector<WordTraits> traits_;
};

}  // namespace pydfs
