// Final signs, with the quotes, citations and list numbers around them.
#include <algorithm>

#include "tokenize/conventions.h"

namespace pydfs {
namespace {

constexpr int kLongestName = 5, kLongestCitation = 16, kLongestQuotation = 300;  // in segments

bool closes(const Passage& p, int at) {
  if (p.sort(at) == Sort::kCloser || p.text(at) == "”" || p.text(at) == "’") return true;
  return p.is_quote(at) && (!p.touches(at) || !p.is_word(at + 1)) &&
         !(p.text(at) == "“" && p.touches(at));
}

// The last of the final signs and closing quotes or brackets that follow a final sign.
int last_closing_sign(const Passage& p, int at) {
  while (!p.spaced(at) && (p.ends_sentences(at + 1) || closes(p, at + 1))) ++at;
  return at;
}

// The closing bracket of "[12]", "[3, 7]", "[a]" or "[note 1]" that opens here, or -1.
int citation_end(const Passage& p, int at) {
  if (p.byte(at) != '[') return -1;
  int words = 0;
  for (int next = at + 1; next < at + kLongestCitation && p.has(next); ++next) {
    if (p.byte(next) == ']') return next > at + 1 ? next : -1;
    words += p.is_word(next);
    if (words > 2 || (p.is_word(next) && p.spaced(at - 1)) || p.ends_sentences(next)) break;
  }
  return -1;
}

// A citation after a final sign belongs to the sentence before it.
int take_citations(Passage& p, int last) {
  for (int end; p.gap(last) < Gap::kLine && (end = citation_end(p, last + 1)) >= 0; last = end) {
    if (p.spaced(last) && p.sort(end + 1) == Sort::kLower) break;
    for (int at = last; at < end; ++at)
      p.allow(kCitation, at, at == last || at == last + 1 || at + 1 == end ? kTokenBreak : kGoesOn);
  }
  return last;
}

// `"Watch out!" Marta shouted.` A capital that opens sentences is not a name's.
bool is_speech_tag(const Passage& p, int first) {
  if (p.sort(first) == Sort::kLower) return true;
  if (p.sort(first) != Sort::kCapital || p.opens_sentence(first)) return false;
  const bool name = p.fact(first, WordFacts::kCapitals) != WordFacts::kUsuallyLower;
  int verb = first + 1;
  while (verb < first + kLongestName && (p.sort(verb) == Sort::kCapital || !p.spaced(verb - 1)) &&
         p.allowed(verb) != kSentenceBreak)
    ++verb;
  if (p.sort(verb) != Sort::kLower) return false;
  if (p.fact(verb, WordFacts::kReportsSpeech)) return true;
  // Raw text has too little dialogue to show the rarer verbs of speech.
  const bool ends_clause = p.sort(verb + 1) == Sort::kStop || p.sort(verb + 1) == Sort::kComma;
  return name && ends_clause && p.fact(verb, WordFacts::kUses) < WordFacts::kCommon;
}

void list_item(Passage& p, int first) {
  const int last = list_marker_end(p, first);
  if (last < 0 ||
      (first > 0 && (p.sort(first) != Sort::kDigits || p.sort(last + 1) != Sort::kCapital)))
    return;
  p.allow(kListMarker, first - 1, kSentenceBreak);
  for (int at = first; at <= last; ++at) p.allow(kListMarker, at, kGoesOn);
}

// "." "!" or "?". Returns the last segment that it has dealt with.
int final_sign(Passage& p, int at) {
  const bool abbreviation = p.allowed(at - 1) == kNoBreak || !(p.allowed(at) & kSentenceBreak);
  const int closed = last_closing_sign(p, at);
  if (closed > at && closes(p, closed) && p.spaced(closed)) {
    for (int sign = at; sign < closed; ++sign) p.allow(kClosingSign, sign, kGoesOn);
    if (p.sort(at) == Sort::kFinal && p.is_quote(closed) && p.gap(closed) != Gap::kParagraph &&
        is_speech_tag(p, closed + 1))
      p.allow(kSpeechTag, closed, kTokenBreak);
  }
  if (abbreviation) return closed;
  const int last = take_citations(p, closed);
  if (last > closed && p.sort(last + 1) == Sort::kCapital) p.allow(kCitation, last, kSentenceBreak);
  if (p.spaced(last) && p.has(last + 1) && p.byte(at + 1) != '.') list_item(p, last + 1);
  return last;
}

// Inside quotation marks, and where Japanese goes on with a particle, the classifier decides.
int sure_final_sign(Passage& p, int at, bool quoted) {
  const int last = last_closing_sign(p, at);
  const bool closed = closes(p, last);
  const bool particle =
      p.touches(last) && p.sort(last + 1) == Sort::kHiragana && (closed || p.text(at) != "。");
  if ((quoted && !closed) || particle || p.sort(last + 1) == Sort::kComma) return last;
  if (p.touches(at - 1)) p.allow(kAlways, at - 1, kApart);
  for (int sign = at; sign < last; ++sign) p.allow(kAlways, sign, kGoesOn);
  if (p.sort(last) != Sort::kCloser)
    p.allow(kAlways, take_citations(p, last), kSentenceBreak);
  else if (!p.model().reads_matches)
    p.allow(kAlways, last, kSentenceBreak);
  return last;
}

bool is_numbering(const Passage& p, int at) {
  const std::string_view text = p.text(at);
  if (p.sort(at) == Sort::kDigits)
    return text.size() <= 2 ||
           (text.size() <= 8 && text.find('.') <= 2 && text.find_first_of(",:") == text.npos &&
            p.gap(at - 1) >= Gap::kLine);
  const bool roman = text.size() <= 4 && (text.find_first_not_of("ivx") == text.npos ||
                                          text.find_first_not_of("IVX") == text.npos);
  return p.is_cased(at) && (roman || p.type(at).letters == 1);
}

}  // namespace

int list_marker_end(const Passage& p, int at) {
  constexpr std::string_view kBullets = " - * + > • ◦ ▪ ▫ ‣ ⁃ · ● ○ ■ □ ◆ ► ▶ ➢ ➤ → ✓ ✔ – — ・ ";
  const auto leads = [&](int last) {
    return p.spaced(last) && p.gap(last) < Gap::kLine ? last : -1;
  };
  if (!p.has(at)) return -1;
  if (p.sort(at) > Sort::kDigits && p.byte(at) != '(')
    return kBullets.find(" " + std::string(p.text(at)) + " ") != kBullets.npos ? leads(at) : -1;
  const int number = at + (p.byte(at) == '(');
  if (!p.touches(number) ||
      (p.byte(number + 1) != ')' && (p.byte(number + 1) != '.' || number > at)) ||
      !is_numbering(p, number))
    return -1;
  // "J. Smith" starts no list.
  if (p.sort(number) == Sort::kCapital && p.byte(number + 1) == '.' &&
      !p.opens_sentence(number + 2))
    return -1;
  return leads(number + 1);
}

void find_sentence_ends(Passage& p, Span<const int> signs) {
  const bool conventions = p.model().words.exists();
  if (conventions) list_item(p, 0);
  int done = -1, depth = 0, opened = 0;
  for (const int at : signs) {
    const Sort sort = p.sort(at);
    if (sort <= Sort::kQuote) {
      const bool opens = sort == Sort::kOpener || p.text(at) == "“";
      if (opens && (depth == 0 || at - opened >= kLongestQuotation)) depth = 0, opened = at;
      depth = std::max(depth + opens - (sort == Sort::kCloser || p.text(at) == "”"), 0);
    } else if (at > done && sort == Sort::kSureFinal) {
      done = sure_final_sign(p, at, depth > 0 && at - opened < kLongestQuotation);
    } else if (at > done && conventions && p.ends_sentences(at)) {
      done = final_sign(p, at);
    }
  }
}

}  // namespace pydfs
