// Full stops that belong to the word before them.
#include "text/unicode.h"
#include "tokenize/conventions.h"

namespace pydfs {
namespace {

constexpr int kLongestGuess = 6, kLongestTitle = 4;  // in letters
constexpr int kLookBack = 40;                        // segments

bool is_letter_with_stop(const Passage& p, int at) {
  return p.sort(at) == Sort::kCapital && p.touches(at) && p.sort(at + 1) == Sort::kStop &&
         p.type(at).letters == 1;
}

// What follows a full stop, as the use that an abbreviation would be put to; 0 for anything else.
uint8_t use_before(const Passage& p, int next) {
  if (p.sort(next) == Sort::kOpener && p.touches(next) && p.byte(next) == '(') ++next;
  if (p.sort(next) == Sort::kUnit) return kBeforeNumber;
  switch (p.sort(next)) {
    case Sort::kDigits:
      return kBeforeNumber;
    case Sort::kLower:
    case Sort::kComma:
      return kBeforeLowerCase;
    case Sort::kCapital:
    case Sort::kInitials:
      return !p.opens_sentence(next) || is_letter_with_stop(p, next) ? kBeforeName : 0;
    default:
      return 0;
  }
}

// Whether the writer starts sentences with capitals, so that a small letter means none starts.
bool uses_capitals(const Passage& p, int at) {
  for (int word = at - 1; word >= std::max(at - kLookBack, 0); --word) {
    const bool first =
        word == 0 || (p.ends_sentences(word - 1) && p.allowed(word - 1) & kSentenceBreak);
    if (first && p.is_cased(word)) return p.sort(word) == Sort::kCapital;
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

bool is_name(const Passage& p, int word) {
  if (p.sort(word) != Sort::kCapital) return false;
  const uint32_t capitals = p.fact(word, WordFacts::kCapitals);
  return capitals != WordFacts::kOpensSentences && capitals != WordFacts::kUsuallyLower;
}

// For a word that the model has not met as one.
bool looks_abbreviated(const Passage& p, int word, uint8_t use) {
  const SegmentTypes::Type type = p.type(word);
  if (!p.is_cased(word) || type.all_capitals || type.letters > kLongestGuess) return false;
  const bool capital = p.sort(word) == Sort::kCapital;
  const uint32_t uses = type.facts[WordFacts::kUses];
  if (p.sort(word + 2) == Sort::kComma) return true;
  if (p.touches(word - 1) && p.sort(word - 1) != Sort::kOpener) return false;
  const bool odd = lacks_vowels(p.text(word)) && uses < WordFacts::kCommon;
  switch (use) {
    case kBeforeLowerCase:
      return (odd || uses <= WordFacts::kOccasional) && uses_capitals(p, word + 1);
    case kBeforeNumber:
      // In "see Tab. 2", the capital is as telling as the number.
      return list_marker_end(p, word + 2) < 0 &&
             (odd || (uses <= WordFacts::kRare && !type.facts[WordFacts::kListed]) ||
              (capital && type.letters <= kLongestTitle && !is_name(p, word - 1) &&
               uses < WordFacts::kCommon && type.facts[WordFacts::kCapitals] != WordFacts::kName));
    case kBeforeName:
      return capital && (odd || (type.letters <= kLongestTitle && uses <= WordFacts::kRare));
    default:
      return false;
  }
}

// "J. Smith" and "E. coli", but not "vitamin C. They".
void initial(Passage& p, int letter, uint8_t use) {
  const int stop = letter + 1, next = letter + 2;
  if (p.touches(letter - 1) &&
      (p.is_word(letter - 1) || p.sort(letter - 1) == Sort::kDigits ||
       p.sort(letter - 1) == Sort::kOtherSign || p.sort(letter - 1) == Sort::kTie)) {
    return;
  }
  const bool after_word =
      p.sort(letter - 1) == Sort::kLower && !p.fact(letter - 1, WordFacts::kNeverLast);
  if (p.opens_sentence(next) && !use && after_word) {
    p.allow(kLastLetter, letter, kTokenBreak);
    return p.allow(kLastLetter, stop, kSentenceBreak);
  }
  // "I" is a word too, and may end a sentence.
  if (after_word && p.fact(letter, WordFacts::kUses) == WordFacts::kEverywhere &&
      !is_letter_with_stop(p, next))
    return;
  if (use == kBeforeName || (use == kBeforeLowerCase && uses_capitals(p, letter + 1))) {
    p.allow(kInitial, letter, kNoBreak);
    p.allow(kInitial, stop, kGoesOn);
  }
}

void full_stop(Passage& p, int stop, bool lines_end) {
  const int word = stop - 1;
  const bool goes_on = p.gap(stop) < (lines_end ? Gap::kLine : Gap::kParagraph);
  const bool apart = p.spaced(stop) || !p.is_word(stop + 1);
  const uint8_t use = goes_on && apart ? use_before(p, stop + 1) : 0;
  if (is_letter_with_stop(p, word)) initial(p, word, use);
  const uint8_t known = p.type(word).abbreviation;
  const bool is_bracketed = p.touches(stop) && p.sort(stop + 1) == Sort::kCloser;
  const bool is_lone_title = known & kBeforeName &&
                             (is_bracketed ? use_before(p, stop + 2) : use) == kBeforeLowerCase &&
                             uses_capitals(p, stop);
  if (known & (use | kAnywhere) || is_lone_title) {
    p.allow(kAbbreviationKeepsStop, word, kNoBreak);
    if (use && (use != kBeforeName || known & kBeforeName))
      p.allow(kAbbreviationGoesOn, stop, kGoesOn);
  } else if (use && looks_abbreviated(p, word, use)) {
    if (p.model().follows(kAbbreviationKeepsStop)) p.allow(kNewAbbreviation, word, kNoBreak);
    p.allow(kNewAbbreviation, stop, kGoesOn);
  }
}

// The longest of the user's that ends at this segment's last full stop.
void listed_abbreviation(Passage& p, int last, const TextOptions& options) {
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
                            p.sort(found) == Sort::kLower;
  p.allow(kAlways, last, new_sentence ? kApart : kGoesOn);
}

}  // namespace

void find_abbreviations(Passage& p, Span<const int> signs, const TextOptions& options) {
  for (const int at : signs) {
    if (p.sort(at) != Sort::kStop && p.sort(at) != Sort::kInitials) continue;
    if (options.longest_abbreviation() > 0) listed_abbreviation(p, at, options);
    if (p.sort(at) == Sort::kInitials) {
      if (p.model().words.exists() && p.sort(at + 1) == Sort::kLower && uses_capitals(p, at))
        p.allow(kAbbreviationGoesOn, at, kGoesOn);
      continue;
    }
    const bool ellipsis =
        p.touches(at) && p.byte(at + 1) == '.' && p.touches(at + 1) && p.byte(at + 2) == '.';
    if (!p.touches(at - 1) || (ellipsis && p.text(at, at + 2) == "...")) continue;
    if (!p.model().words.exists()) {
      if (p.type(at - 1).abbreviation) p.force(at - 1, kNoBreak);
    } else if (p.is_word(at - 1)) {
      full_stop(p, at, options.lines() == Lines::kEnd || options.lines() == Lines::kSentence);
    }
  }
}

}  // namespace pydfs
