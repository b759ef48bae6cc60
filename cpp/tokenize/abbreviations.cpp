// Full stops that belong to the word before them.
#include "text/unicode.h"
#include "tokenize/conventions.h"

namespace pydfs {
namespace {

constexpr int kMaxGuessedLength = 6, kMaxTitleLength = 4;  // in letters
constexpr int kCompoundEnding = 3;                         // in bytes
constexpr size_t kYearDigits = 4, kMaxOrdinalDigits = 3;
constexpr int kLookBack = 40;  // segments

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
    case SegmentCategory::kCaseless:
      return kBeforeName;
    default:
      return 0;
  }
}

bool lacks_vowels(std::string_view word) {
  for (size_t at = 0; at < word.size();) {
    const char32_t letter = next_char(word, at).lower;
    if (std::u32string_view(U"bcdfghjklmnpqrstvwxzбвгджзклмнпрстфхцчшщ").find(letter) == word.npos)
      return false;
  }
  return true;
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

// Evidence that is strong enough even for a treebank that contradicts the guesses above.
bool is_likely_abbreviation(const SegmentedParagraph& p, int word, uint8_t use) {
  const SegmentTypes::Type type = p.type(word);
  if (!p.is_cased(word) || type.all_capitals || type.letters > kMaxGuessedLength) return false;
  if (use == kBeforeNumber && !looks_abbreviated(p, word, use)) return false;
  // An article or a preposition cannot be followed by just a unit or "etc.".
  const bool follows_article = p.is_cased(word - 1) && p.fact(word - 1, WordFacts::kNeverLast);
  const bool is_odd = type.letters > 1 && lacks_vowels(p.text(word)) &&
                      type.facts[WordFacts::kFrequency] < WordFacts::kCommon &&
                      p.category(word - 1) != SegmentCategory::kDigits && !p.touches(word - 1);
  if (use == kBeforeNumber) return is_odd || (follows_article && type.letters <= kMaxTitleLength);
  if (use != kBeforeName || !is_proper_name(p, word + 2)) return false;
  if (p.category(word) == SegmentCategory::kCapital) return is_odd;
  // After a number, a single letter is a unit, as Russian "г." is, and may end the sentence.
  if (type.letters == 1 && type.abbreviation != 0 && p.is_word(word - 1) && p.spaced(word - 1))
    return true;
  return follows_article && (is_odd || type.abbreviation & kAnywhere);
}

// "Goethestr." is a compound whose last part is an abbreviation.
bool ends_in_abbreviation(const SegmentedParagraph& p, int word) {
  const std::string_view text = p.text(word);
  if (p.category(word) != SegmentCategory::kCapital || text.size() <= 2 * kCompoundEnding ||
      p.fact(word, WordFacts::kListed) || is_continuation_byte(text.end()[-kCompoundEnding]))
    return false;
  const std::string_view ending = text.substr(text.size() - kCompoundEnding);
  WordCode code;
  encode_form(capitalised(ending), code.atoms);
  const int uses = p.model().abbreviations.find(TokenizerModel::abbreviation_key(code.atoms));
  return uses > 0 && uses & kAnywhere && lacks_vowels(ending);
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
  // A name may be in quotation marks.
  const bool before_quote = known & kBeforeName && known & kAnywhere && continues &&
                            p.role(stop + 1) == Segment::kOpens && p.is_quote(stop + 1);
  // A title does not end a sentence after an article, though a name may start like one: "De Vries".
  const bool before_particle = known & kBeforeName && known & kAnywhere && continues &&
                               p.is_cased(word - 1) && p.fact(word - 1, WordFacts::kNeverLast) &&
                               p.category(stop + 1) == SegmentCategory::kCapital &&
                               p.spaced(stop + 1) && p.type(stop + 1).letters <= kMaxTitleLength;
  if (known & (use | kAnywhere) || is_lone_title) {
    p.allow(kAbbreviationKeepsStop, word, kNoBreak);
    if (before_quote || before_particle || (use && (use != kBeforeName || known & kBeforeName)))
      p.allow(kAbbreviationContinuesSentence, stop, kSameSentence);
  } else if (use && (looks_abbreviated(p, word, use) ||
                     (use != kBeforeName && ends_in_abbreviation(p, word)))) {
    if (p.model().follows(kAbbreviationKeepsStop)) p.allow(kNewAbbreviation, word, kNoBreak);
    p.allow(kNewAbbreviation, stop, kSameSentence);
  }
  if (use & (kBeforeName | kBeforeNumber) && p.allowed(stop) & kSentenceBreak &&
      is_likely_abbreviation(p, word, use)) {
    if (p.model().follows(kAbbreviationKeepsStop)) p.allow(kLikelyAbbreviation, word, kNoBreak);
    p.allow(kLikelyAbbreviation, stop, kSameSentence);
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

// "2021. 4. 15." and "3. 5. 2021". Returns the last full stop that it has dealt with.
int date(SegmentedParagraph& p, int stop) {
  const auto is_number = [&](int at, size_t digits) {
    return p.category(at) == SegmentCategory::kDigits && p.text(at).size() <= digits;
  };
  const auto has_stop = [&](int at) { return p.touches(at) && p.byte(at + 1) == '.'; };
  if (!is_number(stop - 1, kYearDigits) || !is_number(stop + 1, 2) || !has_stop(stop + 1) ||
      p.gap(stop) >= Gap::kLine)
    return -1;
  int last = stop + 2;
  const bool has_third_number = is_number(last + 1, kYearDigits);
  if (!has_third_number && p.category(last + 1) != SegmentCategory::kLower) return -1;
  const bool starts_with_year = !is_number(stop - 1, 2);
  if (has_third_number && starts_with_year && has_stop(last + 1) &&
      p.category(last + 3) != SegmentCategory::kCapital)
    last += 2;
  for (int at = stop; at <= last; at += 2) p.allow(kDate, at, kSameSentence);
  return last;
}

// "am 3. Mai" and "19. august", but not "Platz 3. Die".
void ordinal(SegmentedParagraph& p, int stop) {
  const int number = stop - 1, next = stop + 1;
  if (p.text(number).size() > kMaxOrdinalDigits || !p.spaced(stop)) return;
  const bool follows_word = p.is_word(number - 1) && p.fact(number - 1, WordFacts::kNeverLast);
  const bool follows_comma = p.byte(number - 1) == ',' && p.is_word(number - 2);
  const bool before_noun =
      is_proper_name(p, next) && p.spaced(number - 1) && (follows_word || follows_comma);
  if (!before_noun && !(p.category(next) == SegmentCategory::kLower && uses_capitals(p, number)))
    return;
  p.allow(kOrdinal, stop, kSameSentence);
  p.allow(kOrdinalKeepsStop, number, kNoBreak);
}

}  // namespace

bool uses_capitals(const SegmentedParagraph& p, int at) {
  for (int word = at - 1; word >= std::max(at - kLookBack, 0); --word) {
    const bool first =
        word == 0 || (p.ends_sentences(word - 1) && p.allowed(word - 1) & kSentenceBreak);
    if (first && p.is_cased(word)) return p.category(word) == SegmentCategory::kCapital;
  }
  return true;
}

bool is_proper_name(const SegmentedParagraph& p, int word) {
  if (p.category(word) != SegmentCategory::kCapital) return false;
  const uint32_t capitals = p.fact(word, WordFacts::kCapitalization);
  return capitals != WordFacts::kSentenceInitial && capitals != WordFacts::kUsuallyLower;
}

void find_abbreviations(SegmentedParagraph& p, Span<const int> punctuation,
                        const TextOptions& options) {
  int date_end = -1;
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
    } else if (p.category(at - 1) == SegmentCategory::kDigits) {
      if (at > date_end) date_end = date(p, at);
      ordinal(p, at);
    }
  }
}

}  // namespace pydfs
