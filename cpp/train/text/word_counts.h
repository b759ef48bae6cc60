// Gathers what a treebank, raw text and a lexicon say about each word.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "tokenize/tokenizer_model.h"
#include "train/text/contraction_examples.h"
#include "train/text/paragraphs.h"
#include "train/text/tokenizer_rules.h"

namespace pydfs {

class WordCounts {
 public:
  WordCounts(const Sample& treebank, Lexicon lexicon, TokenizerRules rules);

  void add_raw_text(std::string_view text, Span<const Token> tokens);
  // These two come after any raw text. The first takes whole lines, as `read_segmented_line` does.
  void add_segmented_text(std::string_view text);
  void add_model_labelled(const Sample& sample);

  const std::vector<Paragraph>& paragraphs() const { return paragraphs_; }
  // Only in a script without spaces; elsewhere a teacher finds no better tokens than a student.
  const std::vector<Paragraph>& labelled_paragraphs() const { return labelled_paragraphs_; }
  std::vector<Paragraph> contraction_examples() const {
    return contractions_.paragraphs(paragraphs_);
  }
  // Its forms and lemmas are normalized.
  const Lexicon& lexicon() const { return lexicon_; }
  const TokenizerRules& rules() const { return rules_; }
  const Normalizer& normalizer() const { return normalizer_; }
  const WritingStyle& style() const { return style_; }
  size_t uses(std::string_view word) const;
  size_t first_uses(std::string_view word) const;  // at the start of a sentence

  // The array "words". For training, a word of just one paragraph counts as new to the treebank,
  // as some will be in use.
  std::vector<int32_t> vocabulary(bool for_training) const;
  // The array "tokenizer.abbreviations".
  std::vector<int32_t> abbreviations() const;

 private:
  static constexpr size_t kTags = 15;
  enum Source { kTreebank, kLabelled, kRaw };
  struct Word {
    uint32_t uses = 0, last = 0, after_speech = 0;
    uint32_t lower = 0, capital_first = 0, capital_inside = 0, all_capitals = 0;
    uint32_t paragraphs = 0, labelled_paragraphs = 0, latest_paragraph = 0;
    uint8_t lemma_of = 0, variety = 0;
    bool listed = false, labelled = false;
    int8_t tag = 0;  // by a running majority vote
    int32_t tag_lead = 0;
    int8_t listed_tag = 0;  // negative if the lexicon has several
  };
  // A short word in one spelling, and what follows its full stops.
  struct AbbreviationCounts {
    uint32_t form = 0, to_upper_case = 0, uses = 0, stops = 0, before_number = 0, before_lower = 0;
    int32_t treebank_lead = 0;  // of its tokens with a stop over those without
    bool capital = false, cased = false, single = false, is_short = false;
    std::vector<uint32_t> next_capitals;
  };

  uint32_t key_of(std::string_view word) const;
  void add_labelled(Paragraph paragraph);
  void add_listed_abbreviations(std::map<uint32_t, int32_t>& found) const;
  void count_tokens(std::string_view text, Span<const Token> tokens, Source source,
                    uint32_t paragraph);
  void count_stops(std::string_view text);
  void count_speech(std::string_view text, Span<const Token> tokens);
  void count_tags(const Sample& sample, bool labelled);
  void collect_neighbours(std::string_view text);
  AbbreviationCounts* abbreviation_counts_of(std::string_view word);
  WordFacts facts_of(const Word& word, bool for_training) const;
  WordFacts::Capitalization capitals_of(const Word& word) const;

  std::vector<Paragraph> paragraphs_, labelled_paragraphs_;
  WritingStyle style_;
  Lexicon lexicon_;
  TokenizerRules rules_;
  Normalizer normalizer_;
  ContractionExamples contractions_;
  std::vector<uint32_t> tags_;                                          // the commonest coarse ones
  std::unordered_map<uint32_t, std::pair<size_t, size_t>> own_lemmas_;  // by tag, and all its words
  std::unordered_map<uint32_t, Word> words_;
  std::unordered_map<uint32_t, AbbreviationCounts> abbreviation_counts_;
  std::vector<uint64_t> neighbours_[2];  // of pairs and triples of letters: on the left, and right
  std::vector<Segment> segments_;
  size_t labelled_count_ = 0;  // of paragraphs, with those that are not kept
  double tokens_ = 0, sentences_ = 0;
};

}  // namespace pydfs
