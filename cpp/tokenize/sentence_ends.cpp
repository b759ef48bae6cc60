// Sentence-final punctuation, with the quotes, citations and list numbers around them.
#include <algorithm>

#include "tokenize/conventions.h"

namespace pydfs {
namespace {

constexpr int kMaxSpeakerSegments = 5, kMaxCitationSegments = 16, kMaxQuotationSegments = 300,
              kMaxSpeechSegments = 120, kMaxOpeningMarks = 4;  // in segments

bool closes(const SegmentedParagraph& p, int at) { return p.role(at) == Segment::kCloses; }

bool is_dash(const SegmentedParagraph& p, int at) {
  return p.category(at) == SegmentCategory::kDash || p.category(at) == SegmentCategory::kHyphen;
}

// The last of the terminators, closing quotes and closing brackets that follow a terminator. French
// puts a space before a closing quote.
int last_closing_mark(const SegmentedParagraph& p, int at) {
  while (p.spaced(at) ? closes(p, at + 1) && p.allowed(at) == kTokenBreak
                      : p.ends_sentences(at + 1) || closes(p, at + 1))
    ++at;
  return at;
}

// Whether a capital follows, after any dash, opening mark, or Spanish "¿" or "¡".
bool leads_to_capital(const SegmentedParagraph& p, int at) {
  const int limit = at + kMaxOpeningMarks;
  while (at < limit && (is_dash(p, at) || p.role(at) == Segment::kOpens || p.text(at) == "¿" ||
                        p.text(at) == "¡"))
    ++at;
  return p.category(at) == SegmentCategory::kCapital;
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

// Treebanks seldom show what follows a closing quote that has a space on both sides.
void end_at_detached_quote(SegmentedParagraph& p, int quote) {
  if (p.spaced(quote - 1) && p.is_quote(quote) && leads_to_capital(p, quote + 1))
    p.allow(kPairedMarks, quote, kSentenceBreak);
}

// After the end of a speech, a dash leads either to its speech tag or to the next speaker.
void dialogue_dash(SegmentedParagraph& p, int dash) {
  int mark = dash - 1, last = dash;
  while (mark > dash - kMaxOpeningMarks && closes(p, mark)) --mark;
  if (!p.ends_sentences(mark) && p.text(mark) != "…") return;
  while (last < dash + kMaxOpeningMarks && p.touches(last) && is_dash(p, last + 1)) ++last;
  const bool is_stop = p.category(mark) == SegmentCategory::kFullStop && p.byte(mark - 1) != '.';
  const bool is_long = p.category(dash) == SegmentCategory::kDash;
  if (p.category(last + 1) == SegmentCategory::kLower) {
    // A hyphen after a full stop, or at the start of a line, is more likely a bullet.
    const bool same_line = p.gap(dash - 1) < Gap::kLine;
    if (is_long ? same_line || !is_stop : same_line && !is_stop && uses_capitals(p, mark)) {
      for (int at = mark; at <= last; ++at) p.allow(kDialogue, at, kSameSentence);
    }
  } else if (is_long && p.spaced(dash - 1) && p.gap(last) < Gap::kLine &&
             p.allowed(mark - 1) != kNoBreak && leads_to_capital(p, last + 1)) {
    p.allow(kDialogue, last, kSameSentence);
    if (!is_proper_name(p, last + 1)) p.allow(kDialogue, dash - 1, kSentenceBreak);
  }
}

// Korean has no capitals, and its writers often leave out the space after a sentence.
void end_between_words(SegmentedParagraph& p, int mark) {
  if (!p.touches(mark - 1) || p.category(mark - 1) != SegmentCategory::kCaseless ||
      p.category(mark + 1) != SegmentCategory::kCaseless || p.type(mark - 1).letters < 2)
    return;
  const std::string word = p.model().normalizer.normalized(p.text(mark - 1));
  const auto& endings = p.model().sentence_endings;
  if (std::none_of(endings.begin(), endings.end(), [&](auto one) { return ends_with(word, one); }))
    return;
  p.allow(kStopBetweenWords, mark - 1, kTokenBreak);
  p.allow(kStopBetweenWords, mark, kSentenceBreak);
}

// Whether a full stop is neither part of an ellipsis nor perhaps of an abbreviation.
bool is_plain_stop(const SegmentedParagraph& p, int stop) {
  // With no capital to confirm it, two letters are too often an initial, as in Hindi.
  const int min_letters = p.is_cased(stop - 1) ? 2 : 3;
  return p.is_word(stop - 1) && p.touches(stop - 1) && p.byte(stop + 1) != '.' &&
         p.type(stop - 1).abbreviation == 0 && p.type(stop - 1).letters >= min_letters;
}

// A small treebank leaves the classifier unsure even of "It rains. We stay."
void end_at_plain_stop(SegmentedParagraph& p, int stop) {
  if (!p.model().follows(kPlainSentenceEnd) || !p.spaced(stop)) return;
  const int next = stop + 1 + p.is_quote(stop + 1);
  const bool is_caseless = p.category(stop - 1) == SegmentCategory::kCaseless;
  if (p.category(next) != (is_caseless ? SegmentCategory::kCaseless : SegmentCategory::kCapital))
    return;
  const bool ends =
      p.category(stop - 1) == SegmentCategory::kDigits
          ? p.is_word(stop - 2) && p.gap(stop - 2) == Gap::kOneSpace && !is_proper_name(p, next)
          : is_plain_stop(p, stop) &&
                (p.fact(stop - 1, WordFacts::kListed) ||
                 p.fact(stop - 1, WordFacts::kFrequency) >= WordFacts::kEstablished);
  if (!ends) return;
  p.allow(kPlainSentenceEnd, stop - 1, kTokenBreak);
  p.allow(kPlainSentenceEnd, stop, kSentenceBreak);
}

// A small treebank has few questions, and a script without capitals has no other sign of their end.
void end_at_caseless_question(SegmentedParagraph& p, int mark) {
  const auto is_caseless = [&](int at) { return p.category(at) == SegmentCategory::kCaseless; };
  if (p.touches(mark - 1) && p.spaced(mark) && is_caseless(mark - 1) && is_caseless(mark + 1))
    p.allow(kCaselessQuestion, mark, kSentenceBreak);
}

// `"It rains." We stay.` After "?" or "!", a name may also start a speech tag.
void end_at_quote(SegmentedParagraph& p, int mark, int quote) {
  const int next = quote + 1;
  if (!p.model().follows(kQuotedSentenceEnd) || !p.spaced(quote) || !leads_to_capital(p, next))
    return;
  if (p.category(mark) == SegmentCategory::kFullStop) {
    if (!is_plain_stop(p, mark)) return;
    p.allow(kQuotedSentenceEnd, mark - 1, kTokenBreak);
  } else if (p.category(next) == SegmentCategory::kCapital ? is_proper_name(p, next)
                                                           : !p.is_quote(next)) {
    return;
  }
  p.allow(kQuotedSentenceEnd, quote, kSentenceBreak);
}

// "." "!" or "?". Returns the last segment that it has dealt with.
int handle_terminator(SegmentedParagraph& p, int at, bool in_dialogue) {
  const bool abbreviation =
      p.allowed(at - 1) == kNoBreak || (!(p.allowed(at) & kSentenceBreak) && !closes(p, at + 1));
  if (p.touches(at)) end_between_words(p, at);
  const int closed = last_closing_mark(p, at);
  if (closed > at && closes(p, closed) && p.spaced(closed)) {
    for (int mark = at; mark < closed; ++mark) p.allow(kClosingPunctuation, mark, kSameSentence);
    if (p.category(at) == SegmentCategory::kTerminator && p.is_quote(closed) &&
        p.gap(closed) != Gap::kParagraph && is_speech_tag(p, closed + 1))
      p.allow(kSpeechTag, closed, kTokenBreak);
    if (!abbreviation) end_at_detached_quote(p, closed);
  }
  if (p.category(closed + 1) == SegmentCategory::kComma) {
    for (int mark = at; mark <= closed; ++mark) p.allow(kPairedMarks, mark, kSameSentence);
  }
  if (p.category(closed) == SegmentCategory::kTerminator &&
      p.category(closed + 1) == SegmentCategory::kLower && uses_capitals(p, at)) {
    const bool is_tag = in_dialogue || p.fact(closed + 1, WordFacts::kReportsSpeech);
    p.allow(is_tag ? kDialogue : kLowerCaseGoesOn, closed, kSameSentence);
  }
  const bool is_ellipsis = closed >= at + 2 && p.byte(closed) == '.';
  if (is_ellipsis && p.category(closed + 1) == SegmentCategory::kLower &&
      p.fact(closed + 1, WordFacts::kReportsSpeech))
    p.allow(kLowerCaseGoesOn, closed, kSameSentence);
  if (abbreviation) return closed;
  const int last = take_citations(p, closed);
  if (last == at && p.category(at) == SegmentCategory::kFullStop) end_at_plain_stop(p, at);
  if (last == at && p.category(at) == SegmentCategory::kTerminator) end_at_caseless_question(p, at);
  if (p.is_quote(last)) end_at_quote(p, at, last);
  if (last > closed && p.category(last + 1) == SegmentCategory::kCapital)
    p.allow(kCitation, last, kSentenceBreak);
  if (p.spaced(last) && p.has(last + 1) && p.byte(at + 1) != '.') list_item(p, last + 1);
  return last;
}

// Inside quotation marks, and where Japanese goes on with a particle, the classifier decides.
// `opener` is the outermost mark that is still open, or -1.
int handle_unambiguous_terminator(SegmentedParagraph& p, int at, int opener) {
  const int last = last_closing_mark(p, at);
  const bool closed = closes(p, last);
  const std::string_view mark = p.text(at);
  const bool is_full_stop = mark == "。" || mark == "｡" || mark == "．" || mark == ".";
  const bool particle = p.touches(last) && p.category(last + 1) == SegmentCategory::kHiragana &&
                        (closed || !is_full_stop);
  if ((opener >= 0 && !closed) || particle || p.category(last + 1) == SegmentCategory::kComma)
    return last;
  if (p.touches(at - 1)) p.allow(kAlways, at - 1, kSeparateTokens);
  for (int inner = at; inner < last; ++inner) p.allow(kAlways, inner, kSameSentence);
  if (p.category(last) != SegmentCategory::kClosingBracket)
    p.allow(kAlways, take_citations(p, last), kSentenceBreak);
  else if (!p.model().reads_matches ||
           (opener >= 0 && (p.allowed(opener - 1) == kSentenceBreak || p.text(opener - 1) == "：")))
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
  int done = -1, depth = 0, opened = 0, speech = -kMaxSpeechSegments;
  for (const int at : punctuation) {
    const SegmentCategory category = p.category(at);
    if (category <= SegmentCategory::kQuote) {
      const bool opens = category == SegmentCategory::kOpeningBracket || p.text(at) == "“";
      if (opens && (depth == 0 || at - opened >= kMaxQuotationSegments)) depth = 0, opened = at;
      depth = std::max(
          depth + opens - (category == SegmentCategory::kClosingBracket || p.text(at) == "”"), 0);
      if (closes(p, at) && p.text(at - 1) == "…") end_at_detached_quote(p, at);
    } else if (is_dash(p, at)) {
      if (p.gap(at - 1) >= Gap::kLine || (p.spaced(at - 1) && p.ends_sentences(at - 1)))
        speech = at;
      if (!p.is_word(at - 1)) {
        dialogue_dash(p, at);
      } else if (p.gap(at - 1) == Gap::kOneSpace && p.category(at + 1) == SegmentCategory::kLower) {
        p.allow(kLowerCaseGoesOn, at - 1, kSameSentence);
      }
    } else if (at > done && category == SegmentCategory::kUnambiguousTerminator) {
      done = handle_unambiguous_terminator(
          p, at, depth > 0 && at - opened < kMaxQuotationSegments ? opened : -1);
    } else if (at > done && p.ends_sentences(at)) {
      done = handle_terminator(p, at, at - speech < kMaxSpeechSegments);
    }
  }
}

}  // namespace pydfs
