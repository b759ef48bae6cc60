#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "base/memo.h"
#include "features/staged_classifier.h"
#include "morphology/word_facts.h"
#include "tokenize/multiwords.h"
#include "tokenize/segments.h"

namespace pydfs {

// The breaks that may follow a segment, as a bit for each class of the classifier.
using Breaks = uint8_t;
constexpr Breaks kTokenBreak = 1, kSentenceBreak = 2, kNoBreak = 4;
constexpr Breaks kAnyBreak = 7, kSeparateTokens = kTokenBreak | kSentenceBreak,
                 kSameSentence = kTokenBreak | kNoBreak;

// Tokenization rules that hold in most languages, and of which a treebank has too few examples to
// learn. A model follows each unless its treebank contradicts it. Models store these numbers.
enum Convention : uint8_t {
  kHashtag,
  kUnderscore,
  kFileName,
  kPlusPlus,
  kCurrency,
  kLongDash,
  kStackedClitics,
  kAbbreviationKeepsStop,
  kAbbreviationContinuesSentence,
  kNewAbbreviation,
  kInitial,
  kLastLetter,
  kListMarker,
  kClosingPunctuation,
  kSpeechTag,
  kCitation,
  kPairedMarks,
  kDialogue,
  kLikelyAbbreviation,
  kMultipartAbbreviation,
  kMultipartBeforeName,
  kMultipartEndsSentence,
  kJoinedParts,
  kDate,
  kStopBetweenWords,
  kClitics,
  kOuterMarks,
  kEllipsis,
  kCaselessQuestion,
  // The rest are optional: a model follows them only if training has adopted them.
  kJoinedInitials,
  kSplitInitials,
  kDigitGroups,
  kOrdinal,
  kOrdinalKeepsStop,
  kPlainSentenceEnd,
  kQuotedSentenceEnd,
  kLowerCaseGoesOn,
  kConventions,
  kAlways = kConventions
};
using Conventions = uint64_t;  // a bit for each
constexpr Conventions bit_of(int convention) { return Conventions{1} << convention; }
constexpr int kFirstOptionalConvention = kJoinedInitials;
constexpr Conventions kOptionalConventions =
    bit_of(kConventions) - bit_of(kFirstOptionalConvention);

// When a full stop after a word makes an abbreviation of it.
enum AbbreviationUse : uint8_t {
  kBeforeNumber = 1,
  kBeforeLowerCase = 2,
  kBeforeName = 4,
  kAnywhere = 8,
  kAbbreviationUses = 16
};

struct TokenizerModel {
  // Throws ModelError.
  explicit TokenizerModel(const Archive& archive);
  // For a single word. One in several parts has the `form_atom` of its letters and full stops.
  static uint32_t abbreviation_key(const uint32_t* atoms) {
    return atoms[kAtomForm] + atoms[kAtomShape];
  }
  // In `plain`. The gap must be none or one space.
  static size_t plain_place(const Segment& segment, SegmentCategory next) {
    return (size_t(segment.category) * 2 + size_t(segment.gap)) * kSegmentCategories + size_t(next);
  }
  static constexpr size_t kPlainPlaces = 2 * kSegmentCategories * kSegmentCategories;

  bool follows(Convention convention) const { return !(ignored >> convention & 1); }

  Normalizer normalizer;
  Vocabulary words;
  LetterSplits splits;
  bool spaces_in_tokens;  // whether the treebank has enough for the classifier to learn
  Conventions ignored;
  // The one break that the treebank has between two categories of segment, or else any.
  std::array<Breaks, kPlainPlaces> plain;
  HashTable abbreviations;  // to their uses; without their full stops
  WordList phrases;         // the tokens with spaces, if the treebank has few
  std::vector<std::string_view> sentence_endings;  // of words, in a script without capitals
  MultiwordModel multiwords;
  std::vector<Group> groups;
  int reach_back = 0, reach_ahead = 0;  // of the templates
  bool reads_chunks = false, reads_matches = false;
};

// One thread's cache of the features of each segment type.
class SegmentTypes {
 public:
  struct Type {
    std::array<uint32_t, kAtomHabits + 1> atoms;
    WordFacts facts;
    uint32_t letter;       // the only one of its normal form, in lower case; 0 if it has more
    uint8_t abbreviation;  // its uses
    uint8_t letters;
    bool all_capitals;
  };

  explicit SegmentTypes(const TokenizerModel& model) : model_(model) {}
  // Valid until the next call.
  const Type& operator[](std::string_view text) {
    return memo_.get(fingerprint(text), [&] { return describe(text); });
  }
  void prefetch(std::string_view text) const { memo_.prefetch(fingerprint(text)); }

 private:
  Type describe(std::string_view text) const;

  const TokenizerModel& model_;
  Memo<Type, 8192> memo_;
};

}  // namespace pydfs
