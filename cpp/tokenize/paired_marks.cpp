// Quotation marks and brackets. The spaces around a mark tell whether it opens or closes, and where
// they cannot, as in French and Chinese, the marks that are still open do.
#include <algorithm>
#include <array>

#include "tokenize/conventions.h"

namespace pydfs {
namespace {

constexpr int kMaxPairSegments = 300, kMaxTitleSegments = 40;

// The marks that have been opened, innermost last.
class OpenMarks {
 public:
  explicit OpenMarks(const SegmentedParagraph& paragraph) : p_(paragraph) {}

  void push(int at) {
    if (size_ == places_.size()) std::copy(&places_[1], places_.data() + size_--, &places_[0]);
    places_[size_++] = at;
  }
  // The innermost open mark of this category, or -1.
  int innermost(SegmentCategory category, int at) const {
    for (size_t depth = size_; depth-- > 0 && at - places_[depth] < kMaxPairSegments;) {
      if (p_.category(places_[depth]) == category) return places_[depth];
    }
    return -1;
  }
  void close(int opener) {
    while (size_ > 0 && places_[size_ - 1] >= opener) --size_;
  }

 private:
  const SegmentedParagraph& p_;
  std::array<int, 8> places_;
  size_t size_ = 0;
};

bool is_quote_pair(std::string_view opening, std::string_view closing) {
  constexpr std::string_view kPairs[][2] = {{"«", "»"},  {"»", "«"},   {"‹", "›"},   {"›", "‹"},
                                            {"“", "”"},  {"„", "“"},   {"„", "”"},   {"”", "”"},
                                            {"„", "\""}, {"``", "''"}, {",,", "''"}, {"\"", "\""}};
  return std::any_of(std::begin(kPairs), std::end(kPairs),
                     [&](const auto& pair) { return pair[0] == opening && pair[1] == closing; });
}

Segment::Role role_of_quote(const SegmentedParagraph& p, int at, int opener) {
  const SegmentCategory next = p.category(at + 1);
  const bool leans_left = p.touches(at - 1) && p.role(at - 1) != Segment::kOpens;
  const bool leans_right = p.touches(at) && next != SegmentCategory::kComma &&
                           next != SegmentCategory::kClosingBracket && !p.ends_sentences(at + 1);
  if (leans_right && !leans_left) return Segment::kOpens;
  if (p.category(at) == SegmentCategory::kApostrophe) {
    const bool closes = leans_left && (!leans_right || !p.is_word(at + 1) || p.text(at) == "’");
    return closes && !(leans_right && p.is_word(at - 1)) ? Segment::kCloses : Segment::kNoRole;
  }
  const std::string_view mark = p.text(at);
  if (is_quote_pair(p.text(opener), mark)) return Segment::kCloses;
  // French has «, with a space after it, right after an elision.
  if (mark == "«" || mark == "‹")
    return leans_left && p.ends_sentences(at - 1) && !leans_right ? Segment::kCloses
                                                                  : Segment::kOpens;
  if ((leans_left && !leans_right) || mark == "»" || mark == "›" || mark == "”")
    return Segment::kCloses;
  return mark == "\"" ? Segment::kMayOpen : Segment::kOpens;
}

}  // namespace

void find_paired_marks(SegmentedParagraph& p, Span<const int> punctuation) {
  OpenMarks open(p);
  for (const int at : punctuation) {
    const SegmentCategory category = p.category(at);
    if (category > SegmentCategory::kApostrophe) continue;
    const bool is_bracket = category < SegmentCategory::kQuote;
    const int opener =
        category == SegmentCategory::kApostrophe
            ? -1
            : open.innermost(is_bracket ? SegmentCategory::kOpeningBracket : category, at);
    const Segment::Role role = !is_bracket ? role_of_quote(p, at, opener)
                               : category == SegmentCategory::kOpeningBracket ? Segment::kOpens
                                                                              : Segment::kCloses;
    p.set_role(at, role);
    if (role == Segment::kCloses) {
      if (opener >= 0 || !is_bracket || p.gap(at - 1) < Gap::kLine)
        p.allow(kPairedMarks, at - 1, kSameSentence);
      // French starts each later paragraph of a quotation with a closing mark.
      if (at == 0 && !is_bracket) p.allow(kPairedMarks, at, kSameSentence);
      if (opener < 0) continue;
      open.close(opener);
      const bool is_title = p.text(opener) == "《" || p.text(opener) == "〈";
      for (int inside = opener; is_title && inside < at && at - opener < kMaxTitleSegments;
           ++inside)
        p.allow(kPairedMarks, inside, kSameSentence);
    } else if (role != Segment::kNoRole && category != SegmentCategory::kApostrophe) {
      open.push(at);
      // A bracket before a space may be the mouth of an emoticon.
      if (role == Segment::kOpens && (p.touches(at) || !is_bracket))
        p.allow(kPairedMarks, at, kSameSentence);
    }
  }
}

}  // namespace pydfs
