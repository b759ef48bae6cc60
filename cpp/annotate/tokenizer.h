// Finds tokens and sentences, by classifying the break after each segment of a text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "annotate/edit_rules.h"
#include "features/chooser.h"
#include "features/word_classes.h"
#include "formats/tokens.h"
#include "text/segments.h"

namespace pydfs {

struct TokenizerModel {
  // Throws ModelError.
  explicit TokenizerModel(const Archive& archive);
  static uint32_t abbreviation_key(const uint32_t* atoms) {
    return atoms[kAtomForm] + atoms[kAtomShape];
  }

  Splits splits;
  bool spaces_in_tokens;  // whether the treebank has more than the odd one
  WordClasses classes;
  HashTable abbreviations;  // the treebank's, without their full stops
  EditRules multiwords;
  std::vector<Group> groups;
};

// One thread's workspace.
class Tokenizer {
 public:
  // Text that runs on is cut here, which keeps the time for each word bounded.
  static constexpr size_t kMaxSentenceTokens = 500;
  static constexpr int32_t kMargin = 5 * kScoreUnit;

  explicit Tokenizer(const TokenizerModel& model) : model_(model), forms_(model.classes) {}

  // `text` must be valid UTF-8.
  void tokenize(std::string_view text, std::vector<Token>& tokens, int32_t margin = kMargin);
  // Sets `words` to those of a multiword token, with tabs between them; false for other tokens.
  bool expand(std::string_view token, std::string& words);

  // For training: the segment that a word of the chooser stands for, and its class for a break.
  const Segment& segment(int word) const { return segments_[window_ + word - 1]; }
  static int class_of(Break kind) { return (static_cast<int>(kind) + 2) % 3; }
  Chooser& chooser() { return chooser_; }

 private:
  void encode(std::string_view text);
  bool apply_multiword_rules(std::string_view token, std::string& words) const;
  bool is_abbreviation(size_t at) const;
  void classify(size_t first, size_t last, size_t paragraph, size_t paragraph_end, int32_t margin);

  const TokenizerModel& model_;
  FormEncoder forms_;
  Memo<bool, 8192> is_multiword_;
  std::string_view text_;
  std::vector<Segment> segments_;
  std::vector<WordCode> codes_;
  std::vector<Break> breaks_;
  size_t window_ = 0;
  Context context_;
  Chooser chooser_;
};

}  // namespace pydfs
