#include "language/sample_words.h"

#include <algorithm>
#include <iterator>

#include "base/hash.h"
#include "base/strings.h"
#include "features/normalizer.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr size_t kMaxLetters = 18;  // The rest of a longer word is ignored.
constexpr uint32_t kEdge = ' ', kBase = 0x01000193;
constexpr uint32_t kEndOfLatin = 0x250, kScriptBlock = 128;

bool is_letter(CharClass kind) { return kind >= CharClass::kLower && kind <= CharClass::kCaseless; }

bool is_word_by_itself(uint32_t letter) {
  return letter >= 0x3040 || (letter >= 0x1100 && letter < 0x1200) ||
         (letter >= 0x0E00 && letter < 0x0E80);
}

// Whether the word at [start, end) touches something that prose does not join to a word.
bool is_code(std::string_view text, size_t start, size_t end) {
  const char before = start > 0 ? text[start - 1] : ' ';
  const char after = end < text.size() ? text[end] : ' ';
  if (before == ' ' && after == ' ') return false;
  constexpr std::string_view kBefore = "@#$_/\\<=&", kAfter = "@_/\\>=([";
  return kBefore.find(before) != kBefore.npos || kAfter.find(after) != kAfter.npos ||
         is_ascii_digit(before) || is_ascii_digit(after) ||
         (before == '.' && start > 1 && is_ascii_letter(text[start - 2])) ||
         (after == '.' && end + 1 < text.size() && is_ascii_letter(text[end + 1]));
}

size_t end_of_address(std::string_view text, size_t at) {
  while (at < text.size() && text[at] > ' ') ++at;
  return at;
}

// Such forms are encoded with a first byte from 0xEF up.
bool may_have_compatibility_forms(std::string_view text) {
  uint8_t highest = 0;
  for (const char byte : text) highest = std::max(highest, static_cast<uint8_t>(byte));
  return highest >= 0xEF;
}

uint32_t hash_of_word(Span<const uint32_t> padded) {
  uint32_t whole = 0;
  for (const uint32_t letter : padded) whole = whole * kBase + letter;
  return hash_finish(hash_step(kHashSeed, whole));
}

uint16_t feature_of(uint32_t hash) { return hash * 0x9E3779B1 >> (32 - SampleWords::kFeatureBits); }

}  // namespace

void SampleWords::read(std::string_view text) {
  if (may_have_compatibility_forms(text)) text = folded_ = without_compatibility_forms(text);
  words_.clear();
  feature_count_ = code_words_ = not_in_capitals_ = 0;
  is_ascii_ = has_only_single_letters_ = true;
  std::fill(std::begin(seen_), std::end(seen_), 0);
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    if (is_letter(next_shown_char(text, at).kind)) at = read_word(text, start);
  }
  const bool is_in_capitals = 4 * not_in_capitals_ < words_.size();
  for (Word& word : words_) word.is_name &= !is_in_capitals;
  join_name_particles();
  if (words_.size() > 1 && !words_[1].is_name) words_[0].is_name = false;
  ordinary_words_ =
      std::count_if(words_.begin(), words_.end(), [](const Word& word) { return !word.is_name; });
}

// The small words in "Mies van der Rohe" tell no more of the language than the rest of the name.
void SampleWords::join_name_particles() {
  static const std::vector<uint32_t> particles = [] {
    std::vector<uint32_t> hashes;
    for (const std::string_view word : split("da de del den der di dos du la le van von", " ")) {
      std::vector<uint32_t> padded(word.size() + 2, kEdge);
      std::copy(word.begin(), word.end(), padded.begin() + 1);
      hashes.push_back(hash_of_word(padded));
    }
    return hashes;
  }();
  const auto is_particle = [&](const Word& word) {
    return std::count(particles.begin(), particles.end(), word.hash) > 0;
  };
  for (auto word = words_.begin(); word != words_.end(); ++word) {
    if (!word->is_name) continue;
    const auto next = std::find_if_not(word + 1, words_.end(), is_particle);
    if (next == words_.end() || !next->is_name) continue;
    for (auto between = word + 1; between != next; ++between) between->is_name = true;
  }
}

// Returns the offset at which to go on.
size_t SampleWords::read_word(std::string_view text, size_t start) {
  uint32_t letters[kMaxLetters + 2] = {kEdge};
  size_t end = start, count = 0;
  const CharInfo first = next_char(text, end);
  letters[++count] = first.lower;
  const bool stands_alone = is_word_by_itself(first.lower);
  bool has_lower_case = first.kind == CharClass::kLower, is_camel_case = false;
  for (size_t next = end; next < text.size(); end = next) {
    const CharInfo letter = next_char(text, next);
    if (letter.kind == CharClass::kMark) {
      if (letter.lower == 0) continue;
      if (const uint32_t composed = compose(letters[count], letter.lower)) {
        letters[count] = composed;
        continue;
      }
    } else if (!is_letter(letter.kind) || stands_alone || is_word_by_itself(letter.lower)) {
      break;
    }
    is_camel_case |= has_lower_case & (letter.kind == CharClass::kUpper);
    has_lower_case |= letter.kind == CharClass::kLower;
    if (count < kMaxLetters) letters[++count] = letter.lower;
  }
  const std::string_view rest = text.substr(end);
  if (starts_with(rest, "://") || (starts_with(rest, ".") && text.substr(start, 4) == "www.")) {
    ++code_words_;
    return end_of_address(text, end);
  }
  const bool is_ascii = count == end - start;
  if (is_ascii && (is_camel_case || is_code(text, start, end))) {
    ++code_words_;
    return end;
  }
  is_ascii_ &= is_ascii, has_only_single_letters_ &= count == 1 && !stands_alone;
  not_in_capitals_ += has_lower_case | (first.kind == CharClass::kCaseless);
  letters[count + 1] = kEdge;
  add_word({letters, count + 2}, first.kind == CharClass::kUpper);
  return end;
}

void SampleWords::add_word(Span<const uint32_t> padded, bool is_capitalized) {
  const uint32_t hash = hash_of_word(padded);
  uint64_t& seen = seen_[hash / 64 % std::size(seen_)];
  if (seen >> hash % 64 & 1) return;
  seen |= uint64_t{1} << hash % 64;

  if (features_.size() < feature_count_ + 3 * padded.size())
    features_.resize(2 * feature_count_ + 3 * padded.size());
  uint16_t* const start = features_.data() + feature_count_;
  uint16_t* next = start;
  *next++ = feature_of(hash);
  if (padded[1] >= kEndOfLatin) *next++ = feature_of(~(padded[1] / kScriptBlock));
  for (size_t at = 0; at + 3 <= padded.size(); ++at) {
    const uint32_t three = (padded[at] * kBase + padded[at + 1]) * kBase + padded[at + 2];
    *next++ = feature_of(three);
    if (at + 4 <= padded.size()) *next++ = feature_of(three * kBase + padded[at + 3]);
    if (padded[at + 1] > 0x7F) *next++ = feature_of(padded[at + 1]);
  }
  const auto features = static_cast<uint32_t>(next - start);
  words_.push_back({hash, static_cast<uint32_t>(feature_count_), features, is_capitalized});
  feature_count_ += features;
}

}  // namespace pydfs
