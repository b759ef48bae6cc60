// Tells the end of a heading or a list's item from a line that was only wrapped. Treebanks have no
// line breaks to learn from, so this goes by the layout and by what the model knows of the words.
#include <algorithm>

#include "text/unicode.h"
#include "tokenize/conventions.h"
#include "tokenize/segment_category.h"

namespace pydfs {
namespace {

constexpr int kNearbyLines = 3;
// In characters. Prose is seldom wrapped narrower or wider than this.
constexpr size_t kMinWrapWidth = 40, kMaxWrapWidth = 200;
constexpr size_t kShortItem = 24;
constexpr int kMaxWordSegments = 16;  // segments

// In columns, of which an ideograph takes two. A wrapped line may be a little short, because no
// line starts with a comma or a closing mark.
constexpr size_t kMinUnspacedWidth = 30, kMinEvenWidth = 16, kMaxUnspacedWidth = 400, kSlack = 4;

bool is_in_chinese_or_japanese(const SegmentedParagraph& p, int last) {
  const auto is_wide = [&](int at) {
    size_t second = 0;
    return is_chinese_or_japanese(next_char(p.text(at), second).lower);
  };
  return is_wide(last) || (is_wide(last + 1) && last > 0 && !p.spaced(last - 1));
}

class Layout {
 public:
  Layout(const SegmentedParagraph& paragraph, Span<const int> ends) : p_(paragraph), ends_(ends) {
    for (int line = 0; line < lines(); ++line)
      lengths_.push_back(count_chars(p_.text(first(line), ends[line])));
  }

  int lines() const { return static_cast<int>(ends_.size()); }

  bool ends_sentence(int line) const {
    const int last = ends_[line];
    int next = last + 1;
    while (p_.touches(next) &&
           (p_.is_quote(next) || p_.category(next) == SegmentCategory::kOpeningBracket) &&
           next < last + 3)
      ++next;
    const bool open = is_open(last), cut_short = stops_short(line);
    if (list_marker_end(p_, last + 1) >= 0) {
      const bool bullet = p_.category(last + 1) > SegmentCategory::kDigits &&
                          p_.category(last + 1) != SegmentCategory::kHyphen &&
                          p_.category(last + 1) != SegmentCategory::kDash &&
                          p_.category(last + 1) != SegmentCategory::kOpeningBracket;
      return bullet || cut_short || !is_wrapped_near(line) || has_terminator(line) ||
             p_.byte(last) == ':' || list_marker_end(p_, first(line)) >= 0 ||
             (!open && has_other_marker_near(line + 1));
    }
    const bool is_unspaced = is_in_chinese_or_japanese(p_, last);
    if (p_.category(next) == SegmentCategory::kLower && !is_unspaced) return is_list_of_words(line);
    if (p_.category(next) == SegmentCategory::kComma ||
        p_.category(next) == SegmentCategory::kClosingBracket || p_.ends_sentences(next))
      return false;
    if (has_terminator(line)) {
      const bool before_particle =
          p_.role(last) == Segment::kCloses && p_.category(next) == SegmentCategory::kHiragana;
      return p_.allowed(last - 1) != kNoBreak && !p_.is_quote(last) && !before_particle;
    }
    if (is_unspaced) return !is_wrapped_anywhere(line);
    if (lengths_[line] > kMaxWrapWidth) return !open;
    const bool unwrapped = !is_wrapped_near(line);
    if (p_.opens_sentence(next))
      return cut_short || (unwrapped && (!open || lengths_[line] < kMinWrapWidth));
    if (open)
      return cut_short && p_.category(last) == SegmentCategory::kComma &&
             lengths_[line] < kShortItem;
    if (cut_short) return true;
    const bool ordinary = p_.category(next) == SegmentCategory::kCapital &&
                          p_.fact(next, WordFacts::kCapitalization) == WordFacts::kUsuallyLower;
    const bool in_name = p_.category(last) == SegmentCategory::kCapital &&
                         p_.category(last - 1) != SegmentCategory::kCapital && last > first(line);
    if (!unwrapped || (in_name && has_terminator(line + 1))) return false;
    return ordinary || (lengths_[line] < kMinWrapWidth &&
                        (!has_terminator(line + 1) || last < first(line) + 3));
  }

 private:
  int first(int line) const { return line == 0 ? 0 : ends_[line - 1] + 1; }

  template <class Test>
  bool any_near(int line, Test test) const {
    for (int other = std::max(line - kNearbyLines, 0);
         other < std::min(line + kNearbyLines + 1, lines()); ++other) {
      if (test(other)) return true;
    }
    return false;
  }

  // Whether the sentence must go on after this segment.
  bool is_open(int last) const {
    const SegmentCategory category = p_.category(last);
    return category == SegmentCategory::kComma || category == SegmentCategory::kOpeningBracket ||
           category == SegmentCategory::kHyphen ||
           (p_.is_word(last) && p_.fact(last, WordFacts::kNeverLast));
  }

  bool has_terminator(int line) const {
    const int last = ends_[line];
    return p_.ends_sentences(
        last - (p_.is_quote(last) || p_.category(last) == SegmentCategory::kClosingBracket));
  }

  // Whether the next word would have fitted with room to spare, as even proportional type shows.
  bool stops_short(int line) const {
    const int next = ends_[line] + 1;
    int end = next;
    while (!p_.spaced(end) && end < next + kMaxWordSegments &&
           !(p_.is_word(end) && !p_.is_cased(end)))
      ++end;
    const size_t needed = lengths_[line] + 1 + count_chars(p_.text(next, end));
    return any_near(line, [&](int other) { return 4 * lengths_[other] >= 5 * needed; });
  }

  bool is_wrapped_near(int line) const {
    return any_near(line, [&](int other) {
      const int last = ends_[other];
      if (other + 1 == lines() || has_terminator(other) || stops_short(other)) return false;
      const bool unspaced = p_.is_word(last) && !p_.is_cased(last) && lengths_[other] > kShortItem;
      return unspaced ||
             (p_.category(last + 1) == SegmentCategory::kLower &&
              list_marker_end(p_, last + 1) < 0) ||
             (is_open(last) && lengths_[other] >= kMinWrapWidth);
    });
  }

  // For text that can be wrapped between any two characters, so that its lines are all as wide.
  bool is_wrapped_anywhere(int line) const {
    const int last = ends_[line];
    if (p_.category(last) == SegmentCategory::kComma || p_.role(last) == Segment::kOpens)
      return true;
    const auto columns = [&](int one) {
      return (p_.text(first(one), ends_[one]).size() + lengths_[one]) / 2;
    };
    const size_t width = columns(line), needed = width + p_.text(last + 1).size() + kSlack;
    const bool is_indented = ends_with(p_.gap_text(last), "\u3000");
    const auto is_wider = [&](int other) { return 8 * columns(other) > 9 * needed; };
    if (is_indented || width > kMaxUnspacedWidth || any_near(line, is_wider)) return false;
    const auto is_as_wide = [&](int other) {
      return other != line && columns(other) + 2 >= width && columns(other) <= width + 2;
    };
    const auto has_punctuation = [&](int other) {
      for (int at = first(other); at <= ends_[other]; ++at) {
        if (p_.ends_sentences(at) || p_.category(at) == SegmentCategory::kComma) return true;
      }
      return false;
    };
    return (width >= kMinUnspacedWidth || (width >= kMinEvenWidth && any_near(line, is_as_wide))) &&
           any_near(line, has_punctuation);
  }

  bool has_other_marker_near(int line) const {
    return any_near(
        line, [&](int other) { return other != line && list_marker_end(p_, first(other)) >= 0; });
  }

  // Three or more short lines with nothing to link them, such as a shopping list.
  bool is_list_of_words(int line) const {
    const auto is_item = [&](int other) {
      return other >= 0 && other < lines() && lengths_[other] <= kShortItem &&
             ends_[other] - first(other) < 4 && !is_open(ends_[other]) && !has_terminator(other);
    };
    return is_item(line + 1) && (is_item(line) ? is_item(line - 1) || is_item(line + 2)
                                               : p_.byte(ends_[line]) == ':' && is_item(line + 2));
  }

  const SegmentedParagraph& p_;
  Span<const int> ends_;
  std::vector<size_t> lengths_;
};

}  // namespace

void classify_line_breaks(SegmentedParagraph& p, Span<const int> ends) {
  const Layout layout(p, ends);
  for (int line = 0; line + 1 < layout.lines(); ++line) {
    if (!layout.ends_sentence(line)) continue;
    p.allow(kAlways, ends[line], kSentenceBreak);
    for (int at = list_marker_end(p, ends[line] + 1); at > ends[line]; --at)
      p.allow(kAlways, at, kSameSentence);
  }
}

void join_wrapped_lines(SegmentedParagraph& p, Span<const int> ends) {
  for (const int last : ends.slice(0, ends.size() - 1)) {
    if (p.allowed(last) == kSentenceBreak || !is_in_chinese_or_japanese(p, last)) continue;
    if (!p.ends_sentences(last) && p.role(last) != Segment::kCloses)
      p.allow(kAlways, last, kSameSentence);
    const std::string_view gap = p.gap_text(last);
    if (p.model().splits == LetterSplits::kNoLetters || gap.find('\n') == gap.npos ||
        gap.find_first_not_of(" \t\r\n") != gap.npos || (p.is_cased(last) && p.is_cased(last + 1)))
      continue;
    p.close_gap(last);
    if (!p.segment(last).stands_alone() && !p.segment(last + 1).stands_alone())
      p.force(last, p.allowed(last) | kNoBreak);
  }
}

}  // namespace pydfs
