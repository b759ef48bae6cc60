// Hashtags, file names, amounts, dashes and the like.
#include <algorithm>

#include "text/unicode.h"
#include "tokenize/conventions.h"

namespace pydfs {
namespace {

constexpr int kMaxIdentifierSegments = 64;  // This limit keeps the search linear
constexpr size_t kMaxExtensionLength = 12;
// Those that are also common words of some language, or that come in capitals too.
constexpr std::string_view kExtensions =
    " bat bin c conf cpp css csv dat db dll doc docx exe gif go gz h htm html ini java jpeg jpg js "
    "json key lock log m map md mov net pdf php png ppt py r sh sql tar tex txt xls xlsx xml zip ";

bool is_alphanumeric(const SegmentedParagraph& p, int at) {
  const bool spaced_script = p.model().splits == LetterSplits::kNoLetters;
  return p.is_cased(at) || p.category(at) == SegmentCategory::kDigits ||
         (spaced_script && p.is_word(at));
}

bool is_identifier_part(const SegmentedParagraph& p, int at, std::string_view symbols) {
  return is_alphanumeric(p, at) || (p.has(at) && symbols.find(p.byte(at)) != symbols.npos);
}

// The last segment of a run of letters, digits and underscores.
int identifier_end(const SegmentedParagraph& p, int at) {
  const int limit = at + kMaxIdentifierSegments;
  while (at < limit && p.touches(at) && is_identifier_part(p, at + 1, "_")) ++at;
  return at;
}

bool starts_token(const SegmentedParagraph& p, int at) {
  return !(p.allowed(at - 1) & kNoBreak) || !p.touches(at - 1) || !is_alphanumeric(p, at - 1);
}

void keep_whole(SegmentedParagraph& p, Convention convention, int first, int last) {
  p.join(convention, first, last);
  if (p.touches(last)) p.allow(convention, last, kSeparateTokens);
}

void hashtag(SegmentedParagraph& p, int at) {
  if (!p.touches(at) || !starts_token(p, at)) return;
  const int last = identifier_end(p, at);
  // "#4" and "#1st" are ranks, and "@5pm" is a time.
  const int word =
      at + 1 + (p.category(at + 1) == SegmentCategory::kDigits || p.byte(at + 1) == '_');
  if (word > last || !p.is_word(word) || (word > at + 1 && p.text(word, last).size() < 3)) return;
  if (p.touches(at - 1)) p.allow(kHashtag, at - 1, kSeparateTokens);
  keep_whole(p, kHashtag, at, last);
}

// "C++", "g++" and "C#".
void plus_or_sharp(SegmentedParagraph& p, int at) {
  if (!p.touches(at - 1) || !p.is_cased(at - 1)) return;
  const bool pair = p.byte(at) == '+' && p.touches(at) && p.byte(at + 1) == '+';
  const int last = at + pair;
  if (p.touches(last) && (p.is_word(last + 1) || p.byte(last + 1) == p.byte(at))) return;
  if (pair || (p.byte(at) == '#' && p.text(at - 1).size() == 1 &&
               p.category(at - 1) == SegmentCategory::kCapital))
    keep_whole(p, kPlusPlus, at - 1,
               last + (p.touches(last) && p.category(last + 1) == SegmentCategory::kDigits));
}

// What follows the full stop in "notes.txt", but not in "late.we left".
bool is_extension(const SegmentedParagraph& p, int first, int last) {
  const std::string_view text = p.text(first, last);
  if (!p.is_cased(first) || text.size() > kMaxExtensionLength) return false;
  const bool lower = p.category(first) == SegmentCategory::kLower;
  if (!lower && !p.type(first).all_capitals) return false;
  if (is_listed_extension(text)) return true;
  if (p.type(first).abbreviation & kAnywhere && p.byte(first + 1) == '.') return false;
  const bool ascii = std::all_of(text.begin(), text.end(), [](char c) { return !(c & 0x80); });
  return lower && ascii && text.size() > 1 &&
         (last > first || p.fact(first, WordFacts::kFrequency) < WordFacts::kCommon);
}

void file_name(SegmentedParagraph& p, int stop) {
  if (!p.touches(stop) || p.byte(stop - 1) == '.' || p.allowed(stop) == kTokenBreak) return;
  const int last = identifier_end(p, stop);
  const bool hidden_file = !p.touches(stop - 1) || p.byte(stop - 1) == '/' ||
                           p.category(stop - 1) == SegmentCategory::kOpeningBracket;
  if (last == stop || !(hidden_file || is_alphanumeric(p, stop - 1)) ||
      !is_extension(p, stop + 1, last))
    return;
  int first = stop;
  while (first > stop - kMaxIdentifierSegments && p.touches(first - 1) &&
         is_identifier_part(p, first - 1, "_-./\\~") && p.allowed(first - 1) & kNoBreak) {
    // A dash or an ellipsis is no part of it.
    if (!is_alphanumeric(p, first - 1) && p.byte(first - 1) == p.byte(first - 2)) break;
    --first;
  }
  if (p.byte(first) == '\\' && p.byte(first - 1) == ':' && p.text(first - 2).size() == 1)
    first -= 2;
  p.join(kFileName, first, last);
  if (first == stop && p.is_word(first - 1)) p.allow(kFileName, first - 1, kTokenBreak);
  // "notes.txt.gz" goes on at its next stop.
  const bool more = p.byte(last + 1) == '.' && p.touches(last + 1);
  if (p.touches(last) && !more) p.allow(kFileName, last, kSeparateTokens);
}

// "—" and "--" are tokens of their own, with or without spaces.
void dash(SegmentedParagraph& p, int at) {
  if (p.touches(at - 1) && p.category(at - 1) == p.category(at)) return;
  int last = at;
  while (p.touches(last) && p.category(last + 1) == p.category(at)) ++last;
  if (p.category(at) == SegmentCategory::kHyphen &&
      (last == at || !p.is_word(at - 1) || !p.is_word(last + 1)))
    return;
  if (p.touches(at - 1)) p.allow(kLongDash, at - 1, kSeparateTokens);
  keep_whole(p, kLongDash, at, last);
}

void stacked_clitic(SegmentedParagraph& p, int at) {
  if (p.category(at - 2) != SegmentCategory::kApostrophe || p.model().multiwords.empty()) return;
  for (int word = at - 3; word <= at + 1; word += 2) {
    if (!p.is_cased(word) || (word <= at && !(p.touches(word) && p.touches(word + 1)))) return;
  }
  std::string words;
  if (p.text(at - 1).size() <= 2 && p.model().multiwords.expand(p.text(at - 3, at + 1), words))
    p.join(kStackedClitics, at - 3, at + 1);
}

// "Asseyez-vous" is two tokens, and "Enviar-lhe-ei" is one token of two words.
void hyphenated_clitics(SegmentedParagraph& p, int hyphen) {
  const auto links = [&](int at) {
    return p.category(at) == SegmentCategory::kHyphen && p.touches(at - 1) && p.touches(at) &&
           p.is_cased(at - 1) && p.is_cased(at + 1);
  };
  if (!links(hyphen) || links(hyphen - 2)) return;
  const int first = hyphen - 1;
  int last = hyphen + 1;
  while (last < first + kMaxIdentifierSegments && links(last + 1)) last += 2;
  // The last pronoun may be elided, as in "va-t'en".
  last += p.touches(last) && p.category(last + 1) == SegmentCategory::kApostrophe &&
          p.touches(last + 1) && p.is_cased(last + 2);
  std::string scratch, verb;
  const CliticRule* rule = p.model().multiwords.clitics().split(
      p.model().normalizer.apply(p.text(first, last), scratch), verb);
  if (!rule) return;
  if (!rule->makes_tokens()) return keep_whole(p, kClitics, first, last);
  const std::vector<std::string_view> pronouns = split(rule->pronouns, " ");
  for (size_t number = pronouns.size(); number-- > 0;) {
    int start = last;
    while (start > hyphen && count_chars(p.text(start, last)) < count_chars(pronouns[number]))
      --start;
    keep_whole(p, kClitics, start, last);
    p.allow(kClitics, last = start - 1, kTokenBreak);
    if (last < hyphen) break;
  }
}

}  // namespace

bool is_listed_extension(std::string_view text) {
  return kExtensions.find(" " + to_lower(text) + " ") != text.npos;
}

void find_special_tokens(SegmentedParagraph& p, Span<const int> punctuation) {
  for (const int at : punctuation) {
    switch (p.category(at)) {
      case SegmentCategory::kConnector:
        if (p.byte(at) == '+' || p.byte(at) == '#') plus_or_sharp(p, at);
        if (p.byte(at) == '#' || p.byte(at) == '@') hashtag(p, at);
        if (p.byte(at) == '_' && p.touches(at - 1) && p.touches(at) && is_alphanumeric(p, at - 1) &&
            is_alphanumeric(p, at + 1)) {
          int first = at - 1;
          while (first > at - kMaxIdentifierSegments && p.touches(first - 1) &&
                 is_alphanumeric(p, first - 1))
            --first;
          p.join(kUnderscore, first, identifier_end(p, at));
        }
        break;
      case SegmentCategory::kFullStop:
        file_name(p, at);
        break;
      case SegmentCategory::kUnitSymbol:
        if (p.touches(at) && p.category(at + 1) == SegmentCategory::kDigits)
          p.allow(kCurrency, at, kTokenBreak);
        if (p.touches(at - 1) && p.category(at - 1) == SegmentCategory::kDigits)
          p.allow(kCurrency, at - 1, kTokenBreak);
        break;
      case SegmentCategory::kHyphen:
      case SegmentCategory::kDash:
        dash(p, at);
        if (p.model().multiwords.clitics().rules().has_hyphens()) hyphenated_clitics(p, at);
        break;
      case SegmentCategory::kApostrophe:
        stacked_clitic(p, at);
        break;
      default:
        break;
    }
  }
}

}  // namespace pydfs
