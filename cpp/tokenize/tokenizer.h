// Finds tokens and sentences, by deciding the break after each segment of a text: by a convention,
// by the categories of the two segments where those settle it, or else by a classifier.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/tokens.h"
#include "tokenize/text_options.h"
#include "tokenize/word_matches.h"

namespace pydfs {

// One thread's workspace.
class Tokenizer {
 public:
  // Text that runs on is cut here, which keeps the time for each word bounded.
  static constexpr size_t kMaxSentenceTokens = 500, kMaxLineTokens = 5000;
  static constexpr int32_t kMargin = 5 * kScoreUnit;
  // The classifier's classes are those of `Breaks`, then two for a token that may be one word or
  // several.
  static constexpr int kOneWord = 3, kSeveralWords = 4;

  explicit Tokenizer(const TokenizerModel& model) : model_(model), types_(model) {}

  // `text` must be valid UTF-8.
  void tokenize(std::string_view text, std::vector<Token>& tokens, const TextOptions& options = {},
                int32_t margin = kMargin);
  // Whether a token can have a line break inside.
  bool joins_lines() const { return model_.splits != LetterSplits::kNoLetters; }
  // Sets `words` to those of a multiword token, with tabs between them; false for other tokens.
  bool expand(std::string_view token, std::string& words);
  // Calling this before `expand` lets the cache misses of many tokens overlap.
  void prefetch(std::string_view token) const { expansions_.prefetch(fingerprint(token)); }

  // A decision that the rules leave to the classifier. Training reads these through the accessors
  // below.
  struct Candidate {
    int segment;
    Breaks allowed;  // 0 if the decision is whether the token is one word
  };
  const Candidate& candidate(int word) const { return candidates_[candidate_of_[word]]; }
  const Segment& segment(const Candidate& candidate) const { return paragraph_[candidate.segment]; }
  StagedClassifier& classifier() { return classifier_; }
  void record_decisions(std::vector<RuleDecision>* decisions) { decisions_ = decisions; }

 private:
  void apply_conventions(SegmentedParagraph& paragraph, const TextOptions& options);
  void settle_plain_breaks();
  void classify(const SegmentedParagraph& paragraph, int32_t margin);
  void encode(const SegmentedParagraph& paragraph, int at, uint32_t* atoms);
  uint32_t chunk_atom(const SegmentedParagraph& paragraph, int at, uint32_t form);
  void add_tokens(const SegmentedParagraph& paragraph, size_t longest, int32_t margin,
                  std::vector<Token>& tokens);

  const TokenizerModel& model_;
  SegmentTypes types_;
  struct Expansion {
    bool is_multiword;
    uint8_t proclitics;
  };
  Memo<Expansion, 16384> expansions_;
  std::vector<Segment> segments_;
  std::vector<RuleDecision>* decisions_ = nullptr;

  // State for one paragraph.
  Span<Segment> paragraph_;
  std::vector<Breaks> allowed_;
  std::vector<int> punctuation_, line_ends_;
  WordMatches matches_;
  struct {
    int first, last;
    uint32_t hash;
  } chunk_{};
  std::vector<Candidate> candidates_;
  std::vector<uint8_t> predictions_;
  std::vector<size_t> ambiguous_tokens_;

  // State for the candidates that are classified together.
  std::vector<WordCode> codes_;
  std::vector<size_t> candidate_of_;  // by position in the classifier
  Context context_;
  StagedClassifier classifier_;
};

}  // namespace pydfs
