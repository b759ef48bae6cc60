#include "tokenize/segments.h"

#include <algorithm>

#include "base/simd.h"
#include "base/strings.h"
#include "tokenize/segment_category.h"

namespace pydfs {
namespace {

constexpr std::string_view kJoiner = "\u200D", kEmojiStyle = "\uFE0F", kKeycap = "\u20E3";
constexpr size_t kMaxNameBytes = 253;  // of a host or a mailbox; it also keeps the search linear
constexpr size_t kMaxSentenceBytes = 600;
constexpr std::string_view kCommonDomains[] = {"com", "org", "net", "edu", "gov", "info", "io"};

bool is_cased(CharClass kind) { return kind == CharClass::kLower || kind == CharClass::kUpper; }
bool is_flag_half(uint32_t code) { return code >= 0x1F1E6 && code <= 0x1F1FF; }
bool is_picture(uint32_t code) { return code >= 0x1F000 || (code >= 0x2600 && code < 0x27C0); }
bool among(uint32_t code, std::string_view ascii) {
  return code < 0x80 && ascii.find(static_cast<char>(code)) != ascii.npos;
}

// Each method takes where something may start, and returns where it ends.
class Scanner {
 public:
  Scanner(std::string_view text, LetterSplits splits, bool whole_initials)
      : text_(text), splits_(splits), whole_initials_(whole_initials) {}

  size_t space(size_t at, Gap& gap) const {
    const size_t start = at;
    int line_breaks = 0;
    bool shows = false;
    for (size_t next = at; at < text_.size(); at = next) {
      const auto [code, kind] = next_char(text_, next);
      if (kind != CharClass::kSpace && code != 0) break;
      if (code == kEscape) next = escape_sequence_end(text_, next);
      shows |= (code != kEscape && code != 0) || byte(at) == '\0';
      line_breaks += code == '\n' || code == 0x85 || code == 0x2028 || code == '\v';
      line_breaks += (code == '\r' && byte(next) != '\n') + 2 * (code == 0x2029);
    }
    gap = line_breaks > 1 || at == text_.size()   ? Gap::kParagraph
          : at == start                           ? Gap::kNone
          : line_breaks == 1                      ? Gap::kLine
          : at == start + 1 && byte(start) == ' ' ? Gap::kOneSpace
          : shows                                 ? Gap::kOtherSpace
                                                  : Gap::kHidden;
    return at;
  }

  // Takes words of ASCII letters for as long as one space, and then something plain, follows each.
  size_t plain_words(size_t at, std::vector<Segment>& segments) const {
    while (at + 16 + 2 < text_.size() && splits_ != LetterSplits::kAllLetters) {
      const U8x16 bytes = load<U8x16>(&text_[at]);
      const size_t end = at + __builtin_ctz(~bits_of(U8x16((bytes | 32) - 'a') < 26));
      if (end == at || text_[end] != ' ' || text_[end + 1] <= ' ' || text_[end + 1] >= 0x7F) break;
      segments.push_back({static_cast<uint32_t>(at), static_cast<uint32_t>(end), Segment::kPlain,
                          Gap::kOneSpace,
                          text_[at] & 32 ? SegmentCategory::kLower : SegmentCategory::kCapital});
      at = end + 1;
    }
    return at;
  }

  size_t segment(size_t start, Segment::Kind& kind, SegmentCategory& category) const {
    size_t second = start;
    const CharInfo first = next_char(text_, second);
    category = category_of(first);
    if (is_cased(first.kind) && splits_ != LetterSplits::kAllLetters) {
      // No address or initials go on from here.
      const size_t end = letters(second);
      const char next = byte(end);
      if (among(next, " ,\n)\"';!?") || (next == '.' && among(byte(end + 1), " \n"))) {
        if (!has(second, kKeycap) && !has(second, kEmojiStyle)) return end;
      }
    }
    if (first.kind == CharClass::kCaseless && splits_ == LetterSplits::kNoLetters) {
      return run(start, [](CharInfo c) {
        return c.kind == CharClass::kCaseless || c.kind == CharClass::kMark;
      });
    }
    if (!is_cased(first.kind) && first.kind != CharClass::kDigit) {
      return symbol(first, second, kind);
    }
    if (has(second, kKeycap) || (has(second, kEmojiStyle) && has(second + 3, kKeycap))) {
      kind = Segment::kEmoji;
      return marks(second);
    }
    size_t end = address(start);
    if (end > start) {
      kind = Segment::kAddress;
      return marks(end);
    }
    if (first.kind == CharClass::kDigit) {
      kind = Segment::kNumber;
      return marks(number(start));
    }
    if (splits_ == LetterSplits::kAllLetters) return marks(second);
    if (!whole_initials_) return letters(start);
    end = second;
    while (byte(end) == '.' && is_ascii_letter(byte(end + 1)) && letters(end + 1) == end + 2)
      end += 2;
    if (end == second) return letters(start);
    kind = Segment::kInitials;
    return end + (byte(end) == '.' && !has(end, "..."));
  }

  bool has_doubled_quote(size_t at) const {
    return byte(at + 1) == byte(at) && byte(at + 2) != byte(at) && byte(at - 1) != byte(at) &&
           is_doubled_quote(text_.substr(at, 2));
  }

  // Whether "?", "!", "." or "．" stands in Chinese or Japanese text for a mark that can only end
  // a sentence.
  bool is_terminator_in_unspaced_text(const Segment& mark) const {
    const bool is_wide = has(mark.start, "．"), is_stop = is_wide || byte(mark.start) == '.';
    if (mark.start == 0 || (!is_wide && mark.category != SegmentCategory::kTerminator && !is_stop))
      return false;
    if (!is_wide && !((byte(mark.start - 1) | byte(mark.end)) & 0x80)) return false;
    size_t at = previous_char(text_, mark.start);
    const CharInfo before = next_char(text_, at);
    at = run(
        mark.end, [&](CharInfo c) { return among(c.lower, is_stop ? " " : "?! \"'"); },
        mark.end + 8);
    const CharInfo after =
        at < text_.size() ? next_char(text_, at) : CharInfo{'\n', CharClass::kSpace};
    const bool follows_script = is_chinese_or_japanese(before.lower) &&
                                before.kind >= CharClass::kCaseless &&
                                before.kind != CharClass::kDigit;
    if (!is_stop)
      return is_chinese_or_japanese(after.lower) && (follows_script || byte(mark.start) == '?');
    if (is_wide && after.kind == CharClass::kSpace) return true;
    if (!follows_script || before.lower == U'．' || after.lower == U'．' ||
        !(is_wide || is_chinese_or_japanese(after.lower)))
      return false;
    // A dot also separates the parts of a foreign name, in text whose sentences end in "。".
    const std::string_view rest = text_.substr(mark.end, kMaxSentenceBytes);
    return category_of(before) == SegmentCategory::kHiragana ||
           rest.substr(0, rest.find("\n\n")).find("。") == rest.npos;
  }

 private:
  char byte(size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  bool has(size_t at, std::string_view piece) const { return starts_with(text_.substr(at), piece); }

  template <class Accept>
  size_t run(size_t at, Accept accept, size_t limit = std::string_view::npos) const {
    limit = std::min(limit, text_.size());
    for (size_t next = at; at < limit && accept(next_char(text_, next));) at = next;
    return at;
  }
  size_t marks(size_t at) const {
    // Unicode counts the half-width voicing marks of katakana as letters.
    return run(at, [](CharInfo c) {
      return c.kind == CharClass::kMark || c.lower == U'ﾞ' || c.lower == U'ﾟ';
    });
  }
  size_t letters(size_t at) const {
    while (true) {
      while (is_ascii_letter(byte(at))) ++at;
      if (!(byte(at) & 0x80)) return at;
      size_t next = at;
      const CharInfo c = next_char(text_, next);
      // A zero-width space inside a word is only a place where a line may wrap.
      const bool hidden = c.lower == 0 && next < text_.size() && starts_in_lower_case(next);
      if (!is_cased(c.kind) && c.kind != CharClass::kMark && !hidden) return at;
      at = next;
    }
  }
  bool starts_in_lower_case(size_t at) const {
    return next_char(text_, at).kind == CharClass::kLower;
  }
  size_t name(size_t at, std::string_view also) const {
    const auto fits = [&](CharInfo c) {
      return is_cased(c.kind) || c.kind == CharClass::kDigit || among(c.lower, also);
    };
    return run(at, fits, at + kMaxNameBytes);
  }

  size_t number(size_t at) const {
    while (true) {
      at = run(at, [](CharInfo c) { return c.kind == CharClass::kDigit; });
      const size_t next = digits_after_separator(at);
      if (next == at) return at;
      at = next;
    }
  }

  // Where a number goes on after the separator at `at`, or else `at`. A full-width comma also
  // separates clauses, so it needs full-width digits, and three of them.
  size_t digits_after_separator(size_t at) const {
    if (among(byte(at), ".,:") && is_ascii_digit(byte(at + 1))) return at + 1;
    if (byte(at) != '\xEF' && byte(at + 1) != '\xEF') return at;
    size_t next = at;
    const uint32_t separator = next_char(text_, next).lower;
    const size_t end = run(next, [](CharInfo c) { return c.lower >= U'０' && c.lower <= U'９'; });
    const size_t digits = (end - next) / 3;
    if (separator == U'．' && is_ascii_digit(byte(next))) return next;
    if (separator == U'，' || separator == ',') return digits == 3 ? next : at;
    const bool separates = separator == U'．' || separator == U'：' || among(separator, ".:");
    return separates && digits > 0 ? next : at;
  }

  size_t symbol(CharInfo first, size_t at, Segment::Kind& kind) const {
    if (first.kind != CharClass::kSymbol) return marks(at);
    if (is_picture(first.lower) || has(at, kEmojiStyle)) kind = Segment::kEmoji;
    if (is_flag_half(first.lower)) {
      at = run(at, [](CharInfo c) { return is_flag_half(c.lower); }, at + 1);
    }
    for (at = marks(at); ends_with(text_.substr(0, at), kJoiner);) {
      const size_t end = run(at, [](CharInfo c) { return c.kind == CharClass::kSymbol; }, at + 1);
      if (end == at) break;
      at = marks(end);
    }
    return at;
  }

  size_t host(size_t start) const {
    const size_t end =
        std::min(name(start, ".-"), text_.substr(0, start + kMaxNameBytes).find("..", start));
    return without_trailing(start, end, ".-");
  }

  size_t address(size_t start) const {
    const size_t end = name(start, "._%+-");
    if (byte(end) == '@' && host(end + 1) > end + 1) return host(end + 1);
    if ((has(end, "://") && name(start, "+") == end) || has(start, "mailto:")) {
      return path(start, end);
    }
    const std::string_view whole = text_.substr(start, end - start);
    if (whole.find('.') >= whole.size() - 1) return start;
    const size_t host_end = host(start);
    const std::string_view dotted = text_.substr(start, host_end - start);
    const auto has_domain = [&](std::string_view domain) {
      const size_t at = dotted.rfind(domain), after = at + domain.size();
      return at != dotted.npos && at > 0 && dotted[at - 1] == '.' &&
             (after == dotted.size() || (dotted[after] == '.' && after + 3 == dotted.size()));
    };
    if (!starts_with(dotted, "www.") &&
        std::none_of(std::begin(kCommonDomains), std::end(kCommonDomains), has_domain)) {
      return start;
    }
    const bool continues =
        byte(host_end) == '/' || (byte(host_end) == ':' && is_ascii_digit(byte(host_end + 1)));
    return continues ? path(start, host_end) : host_end;
  }

  // Up to a space or a quote, less the punctuation of the sentence around it.
  size_t path(size_t start, size_t at) const {
    // Such scripts follow an address with no space between. They are part of it only as a whole
    // name in its path, and only if the writer has put a space before the address.
    const bool is_set_apart = start == 0 || among(byte(start - 1), " \t\n(<\"");
    bool is_in_name = false;
    uint32_t before = 0;
    int depth = 0;
    const size_t end = run(at, [&](CharInfo c) {
      if (c.kind == CharClass::kCaseless &&
          (is_in_unspaced_script(c.lower) || is_hangul(c.lower))) {
        is_in_name |=
            is_set_apart && among(before, "/=#") && category_of(c) != SegmentCategory::kHiragana;
        if (!is_in_name) return false;
      }
      before = c.lower;
      depth += among(c.lower, "([") - among(c.lower, ")]");
      const bool wide_punctuation =
          c.lower >= 0x80 && c.kind >= CharClass::kPunctuation && c.kind != CharClass::kMark;
      return depth >= 0 && c.kind != CharClass::kSpace && !wide_punctuation &&
             !among(c.lower, "<>\"");
    });
    return without_trailing(start, ends_with(text_.substr(0, end), "’") ? end - 3 : end,
                            ".,;:!?'*(");
  }

  size_t without_trailing(size_t start, size_t end, std::string_view characters) const {
    while (end > start && among(static_cast<uint8_t>(text_[end - 1]), characters)) --end;
    return end;
  }

  std::string_view text_;
  LetterSplits splits_;
  bool whole_initials_;
};

}  // namespace

void find_segments(std::string_view text, LetterSplits splits, std::vector<Segment>& segments,
                   bool whole_initials) {
  const Scanner scanner(text, splits, whole_initials);
  segments.clear();
  Gap leading;
  for (size_t at = scanner.space(0, leading); at < text.size();) {
    at = scanner.plain_words(at, segments);
    Segment segment{static_cast<uint32_t>(at), 0, Segment::kPlain, Gap::kNone,
                    SegmentCategory::kOutOfRange};
    segment.end = static_cast<uint32_t>(scanner.segment(at, segment.kind, segment.category));
    if (scanner.has_doubled_quote(at)) ++segment.end, segment.category = SegmentCategory::kQuote;
    if (segment.category >= SegmentCategory::kOtherSymbol &&
        scanner.is_terminator_in_unspaced_text(segment))
      segment.category = SegmentCategory::kUnambiguousTerminator;
    if (segment.stands_alone()) segment.category = SegmentCategory::kAtomic;
    if (segment.kind == Segment::kInitials) segment.category = SegmentCategory::kInitials;
    at = scanner.space(segment.end, segment.gap);
    segments.push_back(segment);
  }
}

}  // namespace pydfs
