#include "morphology/spelling_repair.h"

#include <algorithm>
#include <array>

#include "features/encoder.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr size_t kMinRespelledLetters = 4, kMinMistypedLetters = 6, kMaxRespelledLetters = 20;
constexpr uint32_t kVowels[] = {'a', 'e', 'i', 'o', 'u'};
constexpr uint32_t kStressMarks[] = {0x300, 0x301, 0x302};  // grave, acute and circumflex

// Returns 0 unless the letter is a Latin vowel with one of those marks.
uint32_t plain_vowel(uint32_t letter) {
  if (letter < 0xE0 || letter > 0xFF) return 0;
  for (const uint32_t vowel : kVowels) {
    for (const uint32_t mark : kStressMarks) {
      if (compose(vowel, mark) == letter) return vowel;
    }
  }
  return 0;
}

}  // namespace

std::vector<std::string> likely_spellings(std::string_view form, const Vocabulary& words) {
  std::vector<std::string> spellings;
  std::array<uint32_t, kMaxRespelledLetters> letters;
  size_t size = 0;
  for (size_t at = 0; at < form.size();) {
    const CharInfo letter = next_char(form, at);
    if (letter.kind != CharClass::kLower || size == letters.size()) return spellings;
    letters[size++] = letter.lower;
  }
  if (size < kMinRespelledLetters) return spellings;

  // The form, with the letters from `first` to `end` replaced by up to two others.
  struct Change {
    size_t first, end;
    uint32_t added[2];
  };
  const auto visit_from_change = [&](const Change& change, auto add) {
    for (const uint32_t letter : change.added) {
      if (letter != 0) add(letter);
    }
    for (size_t at = change.end; at < size; ++at) add(letters[at]);
  };
  const auto propose = [&](const Change& change) {
    std::string& spelling = spellings.emplace_back();
    for (size_t at = 0; at < change.first; ++at) append_char(letters[at], spelling);
    visit_from_change(change, [&](uint32_t letter) { append_char(letter, spelling); });
  };

  for (size_t at = 0; at < size; ++at) {
    const uint32_t vowel = plain_vowel(letters[at]);
    if (vowel == 0) continue;
    for (const uint32_t mark : kStressMarks) {
      if (compose(vowel, mark) != letters[at]) propose({at, at + 1, {compose(vowel, mark)}});
    }
    propose({at, at + 1, {vowel}});
  }
  if (size < kMinMistypedLetters ||
      words[form_atom(form)][WordFacts::kFrequency] > WordFacts::kRare)
    return spellings;

  // All the slips are hashed before any is looked up, so that their misses in the cache overlap.
  std::array<FormHash, kMaxRespelledLetters> prefixes;
  for (size_t at = 1; at < size; ++at) (prefixes[at] = prefixes[at - 1]).add(letters[at - 1]);
  struct {
    Change change;
    uint32_t atom;
  } slips[(3 + std::size(kVowels)) * kMaxRespelledLetters];
  size_t count = 0;
  const auto add_slip = [&](const Change& change) {
    FormHash hash = prefixes[change.first];
    visit_from_change(change, [&](uint32_t letter) { hash.add(letter); });
    slips[count++] = {change, hash.atom()};
    words.prefetch(hash.atom());
  };
  // A change at either end is more often a prefix or a suffix than a slip.
  for (size_t at = 1; at + 1 < size; ++at) {
    add_slip({at, at + 2, {letters[at + 1], letters[at]}});
    add_slip({at, at, {letters[at]}});
    if (at > 1 && at + 2 < size) add_slip({at, at + 1, {}});
  }
  for (size_t at = 2; at + 2 < size && size > kMinMistypedLetters; ++at) {
    for (const uint32_t vowel : kVowels) add_slip({at, at, {vowel}});
  }
  for (size_t at = 0; at < count; ++at) {
    if (words[slips[at].atom][WordFacts::kFrequency] >= WordFacts::kOccasional)
      propose(slips[at].change);
  }
  return spellings;
}

std::string without_lengthening(std::string_view form, const Vocabulary& words) {
  std::string best;
  uint32_t best_frequency = WordFacts::kOccasional;
  for (size_t at = 0, next = 0; at < form.size(); at = next) {
    if (next_char(form, next).kind != CharClass::kLower) return {};
    const std::string_view letter = form.substr(at, next - at);
    while (starts_with(form.substr(next), letter)) next += letter.size();
    // A form that is one letter over and over, or that is common itself, is a word of its own.
    if (next - at < 3 * letter.size() || next - at == form.size() || !best.empty()) continue;
    best_frequency = std::max(best_frequency, words[form_atom(form)][WordFacts::kFrequency]);
    for (const size_t kept : {1, 2}) {
      const std::string word =
          std::string(form.substr(0, at + kept * letter.size())).append(form.substr(next));
      const uint32_t frequency = words[form_atom(word)][WordFacts::kFrequency];
      if (frequency > best_frequency) best = word, best_frequency = frequency;
    }
  }
  return best;
}

bool has_no_syllable(std::string_view form) {
  constexpr std::u32string_view kConsonants = U"bcdfghjkmnpqstvxzбвгджзкмнпстфхцчшщ";
  constexpr std::u32string_view kSyllabic = U"lrwлр";
  for (size_t at = 0; at < form.size();) {
    const bool is_first = at == 0;
    const char32_t letter = next_char(form, at).lower;
    const bool is_at_edge = is_first || at == form.size();
    if (kConsonants.find(letter) == kConsonants.npos &&
        (!is_at_edge || kSyllabic.find(letter) == kSyllabic.npos))
      return false;
  }
  return true;
}

}  // namespace pydfs
