// Quotes, brackets and other punctuation at the ends of a word. A small treebank leaves the
// classifier unsure of rare combinations, such as `."` and `).`, and of the marks that it lacks.
#include "tokenize/conventions.h"

namespace pydfs {
namespace {

constexpr int kMaxChunkSegments = 12;  // A chunk is all that lies between two spaces.

bool is_text(const SegmentedParagraph& p, int at) {
  return p.category(at) <= SegmentCategory::kAtomic || p.category(at) == SegmentCategory::kInitials;
}

// Whether the word does not go on after this mark, as it does in "(un)safe" and `"Jump"-nummer`.
bool ends_word(const SegmentedParagraph& p, int at) {
  const int next = at + 1 + (p.category(at + 1) == SegmentCategory::kHyphen && p.touches(at + 1));
  return !p.touches(at) || !is_text(p, next);
}

// Returns the nearest segment of the chunk with this category, in the direction `step`, or -1.
int find_in_chunk(const SegmentedParagraph& p, int at, int step, SegmentCategory category) {
  for (int count = 0; count < kMaxChunkSegments && p.touches(step > 0 ? at : at - 1); ++count) {
    if (p.category(at += step) == category) return at;
  }
  return -1;
}

// Some treebanks keep the label of a list's item whole, as in "(1)" and "a)".
bool is_label(const SegmentedParagraph& p, int at) {
  const bool is_short =
      p.is_word(at) ? p.type(at).letters == 1 : p.category(at) == SegmentCategory::kDigits;
  return is_short &&
         (!p.touches(at - 1) || p.category(at - 1) == SegmentCategory::kOpeningBracket) &&
         p.touches(at) && p.category(at + 1) == SegmentCategory::kClosingBracket;
}

void separate(SegmentedParagraph& p, int at) {
  if (p.touches(at) && p.text(at) != p.text(at + 1)) p.allow(kOuterMarks, at, kSeparateTokens);
}

void opening_mark(SegmentedParagraph& p, int at) {
  if (p.touches(at - 1) && p.role(at - 1) != Segment::kOpens) return;
  if (p.category(at) == SegmentCategory::kOpeningBracket) {
    const int closer = find_in_chunk(p, at, 1, SegmentCategory::kClosingBracket);
    if (closer >= 0 && !ends_word(p, closer)) return;
    if (is_label(p, at + 1) || !(is_text(p, at + 1) || p.is_quote(at + 1))) return;
  }
  separate(p, at);
}

void closing_mark(SegmentedParagraph& p, int at) {
  if (!ends_word(p, at)) return;
  if (p.category(at + 1) == SegmentCategory::kComma || p.ends_sentences(at + 1)) separate(p, at);
  if (p.category(at) == SegmentCategory::kClosingBracket) {
    // It may end an emoticon, or belong to the word, as in "file(s)".
    const bool follows_text = is_text(p, at - 1) || p.ends_sentences(at - 1) || p.is_quote(at - 1);
    const int opener = find_in_chunk(p, at, -1, SegmentCategory::kOpeningBracket);
    const bool is_in_word = opener >= 0 && p.touches(opener - 1) && is_text(p, opener - 1);
    if (!follows_text || p.byte(at - 1) == '\'' || is_label(p, at - 1) || is_in_word) return;
  }
  separate(p, at - 1);
}

void ellipsis(SegmentedParagraph& p, int first) {
  const auto goes_on = [&](int at) { return p.touches(at) && p.byte(at + 1) == '.'; };
  const bool starts_run = !p.touches(first - 1) || p.byte(first - 1) != '.';
  if (starts_run && goes_on(first) && goes_on(first + 1) && !goes_on(first + 2))
    p.join(kEllipsis, first, first + 2);
}

}  // namespace

void find_outer_marks(SegmentedParagraph& p, Span<const int> punctuation) {
  for (int at = 1; at < p.size(); ++at) {  // `punctuation` has no commas.
    if (p.category(at) == SegmentCategory::kComma && p.spaced(at) &&
        (is_text(p, at - 1) || p.ends_sentences(at - 1)))
      separate(p, at - 1);
  }
  for (const int at : punctuation) {
    const SegmentCategory category = p.category(at);
    if (category == SegmentCategory::kTerminator) {
      if (p.is_word(at - 1) && ends_word(p, at)) separate(p, at - 1);
    } else if (category == SegmentCategory::kFullStop) {
      ellipsis(p, at);
    } else if (category == SegmentCategory::kApostrophe) {
      const bool follows_clause =
          p.ends_sentences(at - 1) || p.category(at - 1) == SegmentCategory::kComma;
      if (follows_clause && ends_word(p, at)) separate(p, at - 1);
    } else if (category <= SegmentCategory::kQuote) {
      if (p.role(at) == Segment::kCloses) closing_mark(p, at);
      if (p.role(at) == Segment::kOpens) opening_mark(p, at);
    }
  }
}

}  // namespace pydfs
