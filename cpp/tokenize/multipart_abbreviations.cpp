// Abbreviations with several full stops, such as "t.ex.", "z. B." and "EE. UU.".
#include "text/unicode.h"
#include "tokenize/conventions.h"

namespace pydfs {
namespace {

constexpr size_t kMaxPartLetters = 4;
constexpr int kMaxParts = 6;

// The last segment of a short word and its full stop, or -1.
int part_end(const SegmentedParagraph& p, int at) {
  if (p.category(at) == SegmentCategory::kInitials) return ends_with(p.text(at), ".") ? at : -1;
  const bool has_stop = p.category(at + 1) == SegmentCategory::kFullStop && p.touches(at) &&
                        !(p.touches(at + 1) && p.byte(at + 2) == '.');
  const bool is_spaced_word = p.is_cased(at) || p.category(at) == SegmentCategory::kCaseless;
  return has_stop && is_spaced_word && count_chars(p.text(at)) <= kMaxPartLetters ? at + 1 : -1;
}

size_t letters_in_part(const SegmentedParagraph& p, int at) {
  return p.category(at) == SegmentCategory::kInitials ? 1 : count_chars(p.text(at));
}

struct Multipart {
  int last = -1;
  uint8_t uses = 0;  // if the model lists it
};

Multipart longest_listed(const SegmentedParagraph& p, int first) {
  Multipart found;
  FormHash hash;
  for (int at = first, parts = 0, end; parts < kMaxParts && (end = part_end(p, at)) >= 0; ++parts) {
    for (; at <= end; ++at) hash.add(p.text(at));
    if (const int uses = p.model().abbreviations.find(hash.atom()); uses > 0)
      found = {end, static_cast<uint8_t>(uses)};
  }
  return found;
}

// "bl.a." is an abbreviation, but "main.go." and "bt.no." are names that end a sentence.
int guess_without_spaces(const SegmentedParagraph& p, int first) {
  int last = part_end(p, first), final_part = first;
  size_t shortest = letters_in_part(p, first);
  for (int parts = 1; p.touches(last) && part_end(p, last + 1) >= 0; ++parts) {
    if (parts == kMaxParts) return -1;
    shortest = std::min(shortest, letters_in_part(p, final_part = last + 1));
    last = part_end(p, final_part);
  }
  if (final_part == first || (p.touches(last) && p.is_word(last + 1))) return -1;
  const bool goes_on = p.category(last + 1) == SegmentCategory::kLower ||
                       p.category(last + 1) == SegmentCategory::kComma;
  if (is_listed_extension(p.text(final_part)) && !(goes_on && letters_in_part(p, final_part) == 1))
    return -1;
  const bool is_doubled = p.is_cased(first) && p.type(first).all_capitals;
  return shortest == 1 || (shortest == 2 && (goes_on || is_doubled)) ? last : -1;
}

// Spanish doubles each initial of a plural.
bool is_doubled_initial(const SegmentedParagraph& p, int at) {
  const std::string_view text = p.text(at);
  return p.category(at) == SegmentCategory::kCapital && text.size() == 2 && text[0] == text[1];
}

// The first part is one lower-case letter, unlike a person's initials.
int guess_with_spaces(const SegmentedParagraph& p, int first) {
  const bool is_doubled = is_doubled_initial(p, first);
  if (!is_doubled &&
      (p.category(first) != SegmentCategory::kLower || letters_in_part(p, first) > 1))
    return -1;
  int last = first + 1;
  for (int parts = 1; parts < kMaxParts && part_end(p, last + 1) == last + 2; ++parts, last += 2) {
    const bool fits = is_doubled ? is_doubled_initial(p, last + 1)
                                 : letters_in_part(p, last + 1) == 1 ||
                                       (p.category(last + 1) == SegmentCategory::kLower &&
                                        uses_capitals(p, first));
    if (!fits || p.gap(last) >= Gap::kLine) break;
  }
  return last > first + 1 ? last : -1;
}

void join_parts(SegmentedParagraph& p, int first, int last) {
  bool only_initials = true;
  for (int at = first; at <= last; at = part_end(p, at) + 1)
    only_initials &= letters_in_part(p, at) == 1;
  for (int at = first; at <= last; ++at) {
    if (p.category(at) != SegmentCategory::kInitials)
      p.allow(kAbbreviationKeepsStop, at++, kNoBreak);
    if (at == last) break;
    p.allow(kMultipartAbbreviation, at, kSameSentence);
    if (!p.touches(at)) continue;
    p.allow(only_initials ? kJoinedInitials : kJoinedParts, at, kNoBreak);
    if (!only_initials) p.allow(kAlways, at, kTokenBreak);
  }
}

// Returns the last segment that it has dealt with.
int multipart_abbreviation(SegmentedParagraph& p, int first, const TextOptions& options) {
  Multipart found = longest_listed(p, first);
  if (const int end = guess_without_spaces(p, first); end > found.last) found = {end, 0};
  if (found.last < 0) found.last = guess_with_spaces(p, first);
  const int last = found.last, next = last + 1;
  if (last < 0) return first;
  join_parts(p, first, last);
  const std::string_view text = p.text(first, last);
  // The user's own abbreviations, and a person's initials, have other rules.
  if (options.is_abbreviation(text.substr(0, text.size() - 1)) || !p.spaced(last)) return last;
  const bool has_lower_case = to_upper_case(text) != text;
  if (p.category(next) != SegmentCategory::kCapital) {
    if (p.category(next) == SegmentCategory::kLower || found.uses & kBeforeName ||
        (p.category(next) == SegmentCategory::kDigits && list_marker_end(p, next) < 0))
      p.allow(kMultipartAbbreviation, last, kSameSentence);
  } else if (found.uses & kBeforeName ? p.opens_sentence(next) : !is_proper_name(p, next)) {
    if (has_lower_case || count_chars(p.text(first)) > 1)
      p.allow(kMultipartEndsSentence, last, kSentenceBreak);
  } else if (found.uses == 0 ? p.category(first) == SegmentCategory::kLower
                             : found.uses & kBeforeName) {
    p.allow(kMultipartBeforeName, last, kSameSentence);
  }
  return last;
}

}  // namespace

void find_multipart_abbreviations(SegmentedParagraph& p, Span<const int> punctuation,
                                  const TextOptions& options) {
  int done = -1;
  for (const int at : punctuation) {
    const bool has_second_part = p.category(at) == SegmentCategory::kFullStop &&
                                 (p.category(at + 2) == SegmentCategory::kFullStop ||
                                  p.category(at + 1) == SegmentCategory::kInitials);
    if (!has_second_part && p.category(at) != SegmentCategory::kInitials) continue;
    const int first = at - has_second_part;
    const bool starts_word =
        !p.touches(first - 1) || (p.category(first - 1) >= SegmentCategory::kComma &&
                                  p.category(first - 1) <= SegmentCategory::kDash);
    if (first > done && starts_word && part_end(p, first) == at)
      done = multipart_abbreviation(p, first, options);
  }
}

}  // namespace pydfs
