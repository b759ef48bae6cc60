// Tokens with spaces inside, in treebanks that have too few for the classifier to learn from.
#include <algorithm>

#include "tokenize/conventions.h"

namespace pydfs {
namespace {

constexpr int kMaxPhraseSegments = 8;
constexpr size_t kGroupDigits = 3;

size_t leading_digits(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789"), text.size());
}

bool is_group_separator(std::string_view gap) {
  return gap == " " || gap == "\u00A0" || gap == "\u202F" || gap == "\u2009";
}

// "45 000" and "1 200,50", but not the year in "2018 250". Returns the number's last segment.
int digit_groups(SegmentedParagraph& p, int first) {
  const std::string_view head = p.text(first);
  if (head.size() > kGroupDigits || head[0] == '0' ||
      (p.touches(first - 1) && p.is_word(first - 1)))
    return first;
  int last = first;
  for (; leading_digits(p.text(last)) == p.text(last).size(); ++last) {
    const std::string_view group = p.text(last + 1);
    if (leading_digits(group) != kGroupDigits || p.category(last + 1) != SegmentCategory::kDigits ||
        group.find(':') != group.npos || !is_group_separator(p.gap_text(last)))
      break;
    p.join_across_space(kDigitGroups, last);
  }
  return last;
}

// Swedish "t ex". Returns the last segment of the longest phrase that starts here.
int phrase(SegmentedParagraph& p, int first) {
  if (p.touches(first - 1) && p.category(first - 1) != SegmentCategory::kOpeningBracket)
    return first;
  int found = first;
  for (int last = first + 1; last < first + kMaxPhraseSegments && p.gap(last - 1) <= Gap::kOneSpace;
       ++last) {
    if (p.model().phrases.has(p.text(first, last))) found = last;
  }
  for (int at = first; at < found; ++at) p.join_across_space(kAlways, at);
  return found;
}

}  // namespace

void find_spaced_tokens(SegmentedParagraph& p) {
  const WordList& phrases = p.model().phrases;
  const bool groups_digits = p.model().follows(kDigitGroups);
  if (phrases.empty() && !groups_digits) return;
  for (int at = 0; at + 1 < p.size(); ++at) {
    if (p.segment(at).category == SegmentCategory::kDigits) {
      if (groups_digits) at = digit_groups(p, at);
    } else if (!phrases.empty() && phrases.may_start_with(p.text(at, at))) {
      at = phrase(p, at);
    }
  }
}

}  // namespace pydfs
