// Finds tokens and sentences, by deciding the break after each segment of a text: by a convention,
// by the sorts of the two segments where those settle it, or else by a classifier.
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
  // The classifier's classes are those of `Breaks`, then two for a doubtful multiword token.
  static constexpr int kOneWord = 3, kSeveralWords = 4;

  explicit Tokenizer(const TokenizerModel& model) : model_(model), types_(model) {}

  // `text` must be valid UTF-8.
  void tokenize(std::string_view text, std::vector<Token>& tokens, const TextOptions& options = {},
                int32_t margin = kMargin);
  // Sets `words` to those of a multiword token, with tabs between them; false for other tokens.
  bool expand(std::string_view token, std::string& words);
  // Called ahead of that, it lets many tokens' misses in the cache overlap.
  void prefetch(std::string_view token) const { is_multiword_.prefetch(fingerprint(token)); }

  // For training: what a word of the chooser stands for, and what the conventions say.
  struct Question {
    int segment;
    Breaks allowed;  // none if the question is whether the token is one word
  };
  const Question& question(int word) const { return questions_[asked_[word]]; }
  const Segment& segment(const Question& question) const { return paragraph_[question.segment]; }
  Chooser& chooser() { return chooser_; }
  void record_rulings(std::vector<Ruling>* rulings) { rulings_ = rulings; }

 private:
  void narrow_down(Passage& passage, const TextOptions& options);
  void settle_plain_breaks();
  void ask(const Passage& passage, int32_t margin);
  void encode(const Passage& passage, int at, uint32_t* atoms);
  uint32_t chunk_atom(const Passage& passage, int at, uint32_t form);
  void add_tokens(const Passage& passage, size_t longest, int32_t margin,
                  std::vector<Token>& tokens);

  const TokenizerModel& model_;
  SegmentTypes types_;
  Memo<bool, 16384> is_multiword_;
  std::vector<Segment> segments_;
  std::vector<Ruling>* rulings_ = nullptr;

  // Of one paragraph.
  Span<const Segment> paragraph_;
  std::vector<Breaks> allowed_;
  std::vector<int> signs_, line_ends_;
  WordMatches matches_;
  struct {
    int first, last;
    uint32_t hash;
  } chunk_{};
  std::vector<Question> questions_;
  std::vector<uint8_t> answers_;
  std::vector<size_t> doubtful_tokens_;

  // Of the questions that are classified together.
  std::vector<WordCode> codes_;
  std::vector<size_t> asked_;  // by word of the chooser
  Context context_;
  Chooser chooser_;
};

}  // namespace pydfs
