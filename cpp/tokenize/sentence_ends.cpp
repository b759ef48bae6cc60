// Sentence-final punctuation, with the quotes, citations and list numbers around them.
#include <algorithm>

#include "tokenize/conventions.h"

namespace pydfs {
namespace {

constexpr int kMaxSpeakerSegments = 5, kMaxCitationSegments = 16,
              kMaxQuotationSegments = 300;  // in segments

bool closes(const SegmentedParagraph& p, int at) {
  if (p.category(at) == SegmentCategory::kClosingBracket || p.text(at) == "”" || p.text(at) == "’")
    return true;
  return p.is_quote(at) && (!p.touches(at) || !p.is_word(at + 1)) &&
         !(p.text(at) == "“" && p.touches(at));
}

// The last of the terminators, closing quotes and closing brackets that follow a terminator.
int last_closing_mark(const SegmentedParagraph& p, int at) {
  while (!p.spaced(at) && (p.ends_sentences(at + 1) || closes(p, at + 1))) ++at;
  return at;
}

// The closing bracket of "[12]", "[3, 7]", "[a]" or "[note 1]" that opens here, or -1.
int citation_end(const SegmentedParagraph& p, int at) {
  if (p.byte(at) != '[') return -1;
  int words = 0;
  for (int next = at + 1; next < at + kMaxCitationSegments && p.has(next); ++next) {
    if (p.byte(next) == ']') return next > at + 1 ? next : -1;
    words += p.is_word(next);
    if (words > 2 || (p.is_word(next) && p.spaced(at - 1)) || p.ends_sentences(next)) break;
  }
  return -1;
}

// A citation after a terminator belongs to the sentence before it.
int take_citations(SegmentedParagraph& p, int last) {
  for (int end; p.gap(last) < Gap::kLine && (end = citation_end(p, last + 1)) >= 0; last = end) {
    if (p.spaced(last) && p.category(end + 1) == SegmentCategory::kLower) break;
    for (int at = last; at < end; ++at)
      p.allow(kCitation, at,
              at == last || at == last + 1 || at + 1 == end ? kTokenBreak : kSameSentence);
  }
  return last;
}

// `"Watch out!" Marta shouted.` A capital that opens sentences is not a name's.
bool is_speech_tag(const SegmentedParagraph& p, int first) {
  if (p.category(first) == SegmentCategory::kLower) return true;
  if (p.category(first) != SegmentCategory::kCapital || p.opens_sentence(first)) return false;
  const bool name = p.fact(first, WordFacts::kCapitalization) != WordFacts::kUsuallyLower;
  int verb = first + 1;
  while (verb < first + kMaxSpeakerSegments &&
         (p.category(verb) == SegmentCategory::kCapital || !p.spaced(verb - 1)) &&
         p.allowed(verb) != kSentenceBreak)
    ++verb;
  if (p.category(verb) != SegmentCategory::kLower) return false;
  if (p.fact(verb, WordFacts::kReportsSpeech)) return true;
  // Raw text has too little dialogue to show the rarer verbs of speech.
  const bool ends_clause = p.category(verb + 1) == SegmentCategory::kFullStop ||
                           p.category(verb + 1) == SegmentCategory::kComma;
  return name && ends_clause && p.fact(verb, WordFacts::kFrequency) < WordFacts::kCommon;
}

void list_item(SegmentedParagraph& p, int first) {
  const int last = list_marker_end(p, first);
  if (last < 0 || (first > 0 && (p.category(first) != SegmentCategory::kDigits ||
                                 p.category(last + 1) != SegmentCategory::kCapital)))
    return;
  p.allow(kListMarker, first - 1, kSentenceBreak);
  for (int at = first; at <= last; ++at) p.allow(kListMarker, at, kSameSentence);
}

// "." "!" or "?". Returns the last segment that it has dealt with.
int handle_terminator(SegmentedParagraph& p, int at) {
  const bool abbreviation = p.allowed(at - 1) == kNoBreak || !(p.allowed(at) & kSentenceBreak);
  const int closed = last_closing_mark(p, at);
  if (closed > at && closes(p, closed) && p.spaced(closed)) {
    for (int mark = at; mark < closed; ++mark) p.allow(kClosingPunctuation, mark, kSameSentence);
    if (p.category(at) == SegmentCategory::kTerminator && p.is_quote(closed) &&
        p.gap(closed) != Gap::kParagraph && is_speech_tag(p, closed + 1))
      p.allow(kSpeechTag, closed, kTokenBreak);
  }
  if (abbreviation) return closed;
  const int last = take_citations(p, closed);
  if (last > closed && p.category(last + 1) == SegmentCategory::kCapital)
    p.allow(kCitation, last, kSentenceBreak);
  if (p.spaced(last) && p.has(last + 1) && p.byte(at + 1) != '.') list_item(p, last + 1);
  return last;
}

// Inside quotation marks, and where Japanese goes on with a particle, the classifier decides.
int handle_unambiguous_terminator(SegmentedParagraph& p, int at, bool quoted) {
  const int last = last_closing_mark(p, at);
  const bool closed = closes(p, last);
  const bool particle = p.touches(last) && p.category(last + 1) == SegmentCategory::kHiragana &&
                        (closed || p.text(at) != "。");
  if ((quoted && !closed) || particle || p.category(last + 1) == SegmentCategory::kComma)
    return last;
  if (p.touches(at - 1)) p.allow(kAlways, at - 1, kSeparateTokens);
  for (int mark = at; mark < last; ++mark) p.allow(kAlways, mark, kSameSentence);
  if (p.category(last) != SegmentCategory::kClosingBracket)
    p.allow(kAlways, take_citations(p, last), kSentenceBreak);
  else if (!p.model().reads_matches)
    p.allow(kAlways, last, kSentenceBreak);
  return last;
}

bool is_numbering(const SegmentedParagraph& p, int at) {
  const std::string_view text = p.text(at);
  if (p.category(at) == SegmentCategory::kDigits)
    return text.size() <= 2 ||
           (text.size() <= 8 && text.find('.') <= 2 && text.find_first_of(",:") == text.npos &&
            p.gap(at - 1) >= Gap::kLine);
  const bool roman = text.size() <= 4 && (text.find_first_not_of("ivx") == text.npos ||
                                          text.find_first_not_of("IVX") == text.npos);
  return p.is_cased(at) && (roman || p.type(at).letters == 1);
}

}  // namespace

int list_marker_end(const SegmentedParagraph& p, int at) {
  constexpr std::string_view kBullets = " - * + > • ◦ ▪ ▫ ‣ ⁃ · ● ○ ■ □ ◆ ► ▶ ➢ ➤ → ✓ ✔ – — ・ ";
  const auto leads = [&](int last) {
    return p.spaced(last) && p.gap(last) < Gap::kLine ? last : -1;
  };
  if (!p.has(at)) return -1;
  if (p.category(at) > SegmentCategory::kDigits && p.byte(at) != '(')
    return kBullets.find(" " + std::string(p.text(at)) + " ") != kBullets.npos ? leads(at) : -1;
  const int number = at + (p.byte(at) == '(');
  if (!p.touches(number) ||
      (p.byte(number + 1) != ')' && (p.byte(number + 1) != '.' || number > at)) ||
      !is_numbering(p, number))
    return -1;
  // "J. Smith" starts no list.
  if (p.category(number) == SegmentCategory::kCapital && p.byte(number + 1) == '.' &&
      !p.opens_sentence(number + 2))
    return -1;
  return leads(number + 1);
}

void find_sentence_ends(SegmentedParagraph& p, Span<const int> punctuation) {
  list_item(p, 0);
  int done = -1, depth = 0, opened = 0;
  for (const int at : punctuation) {
    const SegmentCategory category = p.category(at);
    if (category <= SegmentCategory::kQuote) {
      const bool opens = category == SegmentCategory::kOpeningBracket || p.text(at) == "“";
      if (opens && (depth == 0 || at - opened >= kMaxQuotationSegments)) depth = 0, opened = at;
      depth = std::max(
          depth + opens - (category == SegmentCategory::kClosingBracket || p.text(at) == "”"), 0);
    } else if (at > done && category == SegmentCategory::kUnambiguousTerminator) {
      done = handle_unambiguous_terminator(p, at, depth > 0 && at - opened < kMaxQuotationSegments);
    } else if (at > done && p.ends_sentences(at)) {
      done = handle_terminator(p, at);
    }
  }
}

}  // namespace pydfs
