// Full stops that belong to the word before them.
#include "text/unicode.h"
#include "tokenize/conventions.h"

namespace pydfs {
namespace {

constexpr int kMaxGuessedLength = 6, kMaxTitleLength = 4;  // in letters
constexpr int kLookBack = 40;                              // segments

bool is_letter_with_stop(const SegmentedParagraph& p, int at) {
  return p.category(at) == SegmentCategory::kCapital && p.touches(at) &&
         p.category(at + 1) == SegmentCategory::kFullStop && p.type(at).letters == 1;
}

// What follows a full stop, as the use that an abbreviation would be put to; 0 for anything else.
uint8_t use_before(const SegmentedParagraph& p, int next) {
  if (p.category(next) == SegmentCategory::kOpeningBracket && p.touches(next) &&
      p.byte(next) == '(')
    ++next;
  if (p.category(next) == SegmentCategory::kUnitSymbol) return kBeforeNumber;
  switch (p.category(next)) {
    case SegmentCategory::kDigits:
      return kBeforeNumber;
    case SegmentCategory::kLower:
    case SegmentCategory::kComma:
      return kBeforeLowerCase;
    case SegmentCategory::kCapital:
    case SegmentCategory::kInitials:
      return !p.opens_sentence(next) || is_letter_with_stop(p, next) ? kBeforeName : 0;
    default:
      return 0;
  }
}

// Whether the writer starts sentences with capitals, so that a lower-case word starts none.
bool uses_capitals(const SegmentedParagraph& p, int at) {
  for (int word = at - 1; word >= std::max(at - kLookBack, 0); --word) {
    const bool first =
        word == 0 || (p.ends_sentences(word - 1) && p.allowed(word - 1) & kSentenceBreak);
    if (first && p.is_cased(word)) return p.category(word) == SegmentCategory::kCapital;
  }
  return true;
}

bool lacks_vowels(std::string_view word) {
  for (size_t at = 0; at < word.size();) {
    const char32_t letter = next_char(word, at).lower;
    if (std::u32string_view(U"bcdfghjklmnpqrstvwxzбвгджзклмнпрстфхцчшщ").find(letter) == word.npos)
      return false;
  }
  return true;
}

bool is_proper_name(const SegmentedParagraph& p, int word) {
  if (p.category(word) != SegmentCategory::kCapital) return false;
  const uint32_t capitals = p.fact(word, WordFacts::kCapitalization);
  return capitals != WordFacts::kSentenceInitial && capitals != WordFacts::kUsuallyLower;
}

// Guesses whether a word that is not a known abbreviation is one.
bool looks_abbreviated(const SegmentedParagraph& p, int word, uint8_t use) {
  const SegmentTypes::Type type = p.type(word);
  if (!p.is_cased(word) || type.all_capitals || type.letters > kMaxGuessedLength) return false;
  const bool capital = p.category(word) == SegmentCategory::kCapital;
  const uint32_t uses = type.facts[WordFacts::kFrequency];
  if (p.category(word + 2) == SegmentCategory::kComma) return true;
  if (p.touches(word - 1) && p.category(word - 1) != SegmentCategory::kOpeningBracket) return false;
  const bool odd = lacks_vowels(p.text(word)) && uses < WordFacts::kCommon;
  switch (use) {
    case kBeforeLowerCase:
      return (odd || uses <= WordFacts::kOccasional) && uses_capitals(p, word + 1);
    case kBeforeNumber:
      // In "see Tab. 2", the capital is as telling as the number.
      return list_marker_end(p, word + 2) < 0 &&
             (odd || (uses <= WordFacts::kRare && !type.facts[WordFacts::kListed]) ||
              (capital && type.letters <= kMaxTitleLength && !is_proper_name(p, word - 1) &&
               uses < WordFacts::kCommon &&
               type.facts[WordFacts::kCapitalization] != WordFacts::kName));
    case kBeforeName:
      return capital && (odd || (type.letters <= kMaxTitleLength && uses <= WordFacts::kRare));
    default:
      return false;
  }
}

// "J. Smith" and "E. coli", but not "vitamin C. They".
void initial(SegmentedParagraph& p, int letter, uint8_t use) {
  const int stop = letter + 1, next = letter + 2;
  if (p.touches(letter - 1) &&
      (p.is_word(letter - 1) || p.category(letter - 1) == SegmentCategory::kDigits ||
       p.category(letter - 1) == SegmentCategory::kOtherSymbol ||
       p.category(letter - 1) == SegmentCategory::kConnector)) {
    return;
  }
  const bool after_word = p.category(letter - 1) == SegmentCategory::kLower &&
                          !p.fact(letter - 1, WordFacts::kNeverLast);
  if (p.opens_sentence(next) && !use && after_word) {
    p.allow(kLastLetter, letter, kTokenBreak);
    return p.allow(kLastLetter, stop, kSentenceBreak);
  }
  // "I" is a word too, and may end a sentence.
  if (after_word && p.fact(letter, WordFacts::kFrequency) == WordFacts::kUbiquitous &&
      !is_letter_with_stop(p, next))
    return;
  if (use == kBeforeName || (use == kBeforeLowerCase && uses_capitals(p, letter + 1))) {
    p.allow(kInitial, letter, kNoBreak);
    p.allow(kInitial, stop, kSameSentence);
  }
}

void full_stop(SegmentedParagraph& p, int stop, bool lines_end) {
  const int word = stop - 1;
  const bool continues = p.gap(stop) < (lines_end ? Gap::kLine : Gap::kParagraph);
  const bool apart = p.spaced(stop) || !p.is_word(stop + 1);
  const uint8_t use = continues && apart ? use_before(p, stop + 1) : 0;
  if (is_letter_with_stop(p, word)) initial(p, word, use);
  const uint8_t known = p.type(word).abbreviation;
  const bool is_bracketed =
      p.touches(stop) && p.category(stop + 1) == SegmentCategory::kClosingBracket;
  const bool is_lone_title = known & kBeforeName &&
                             (is_bracketed ? use_before(p, stop + 2) : use) == kBeforeLowerCase &&
                             uses_capitals(p, stop);
  if (known & (use | kAnywhere) || is_lone_title) {
    p.allow(kAbbreviationKeepsStop, word, kNoBreak);
    if (use && (use != kBeforeName || known & kBeforeName))
      p.allow(kAbbreviationContinuesSentence, stop, kSameSentence);
  } else if (use && looks_abbreviated(p, word, use)) {
    if (p.model().follows(kAbbreviationKeepsStop)) p.allow(kNewAbbreviation, word, kNoBreak);
    p.allow(kNewAbbreviation, stop, kSameSentence);
  }
}

// Applies the longest of the user's abbreviations that ends at this segment's last full stop.
void listed_abbreviation(SegmentedParagraph& p, int last, const TextOptions& options) {
  if (!ends_with(p.text(last), ".")) return;
  int found = -1;
  for (int first = last;
       p.has(first) && p.text(first, last).size() <= options.longest_abbreviation() + 1; --first) {
    const std::string_view text = p.text(first, last);
    const bool inside_word = p.touches(first - 1) && p.is_cased(first - 1);
    if (!inside_word && options.is_abbreviation(text.substr(0, text.size() - 1))) found = first;
  }
  if (found < 0) return;
  for (int at = found; at < last; ++at) {
    if (p.touches(at)) p.force(at, kNoBreak);
    p.allow(kAlways, at, kTokenBreak);
  }
  const bool new_sentence = p.opens_sentence(last + 1) && !is_letter_with_stop(p, last + 1) &&
                            p.category(found) == SegmentCategory::kLower;
  p.allow(kAlways, last, new_sentence ? kSeparateTokens : kSameSentence);
}

}  // namespace

void find_abbreviations(SegmentedParagraph& p, Span<const int> punctuation,
                        const TextOptions& options) {
  for (const int at : punctuation) {
    if (p.category(at) != SegmentCategory::kFullStop &&
        p.category(at) != SegmentCategory::kInitials)
      continue;
    if (options.longest_abbreviation() > 0) listed_abbreviation(p, at, options);
    if (p.category(at) == SegmentCategory::kInitials) {
      if (p.category(at + 1) == SegmentCategory::kLower && uses_capitals(p, at))
        p.allow(kAbbreviationContinuesSentence, at, kSameSentence);
      continue;
    }
    const bool ellipsis =
        p.touches(at) && p.byte(at + 1) == '.' && p.touches(at + 1) && p.byte(at + 2) == '.';
    if (!p.touches(at - 1) || (ellipsis && p.text(at, at + 2) == "...")) continue;
    if (p.is_word(at - 1)) {
      full_stop(p, at, options.lines() == LineMode::kEnd || options.lines() == LineMode::kSentence);
    }
  }
}

}  // namespace pydfs
