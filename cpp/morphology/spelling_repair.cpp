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

  // The form, with the letters from `first` to `end` replaced.
  const auto visit = [&](size_t first, size_t end, std::initializer_list<uint32_t> added,
                         auto add) {
    for (size_t at = 0; at < first; ++at) add(letters[at]);
    for (const uint32_t letter : added) add(letter);
    for (size_t at = end; at < size; ++at) add(letters[at]);
  };
  const auto propose = [&](size_t first, size_t end, std::initializer_list<uint32_t> added) {
    std::string& spelling = spellings.emplace_back();
    visit(first, end, added, [&](uint32_t letter) { append_char(letter, spelling); });
  };
  const auto propose_if_frequent = [&](size_t first, size_t end,
                                       std::initializer_list<uint32_t> added) {
    FormHash hash;
    visit(first, end, added, [&](uint32_t letter) { hash.add(letter); });
    if (words[hash.atom()][WordFacts::kFrequency] >= WordFacts::kOccasional)
      propose(first, end, added);
  };

  for (size_t at = 0; at < size; ++at) {
    const uint32_t vowel = plain_vowel(letters[at]);
    if (vowel == 0) continue;
    for (const uint32_t mark : kStressMarks) {
      if (compose(vowel, mark) != letters[at]) propose(at, at + 1, {compose(vowel, mark)});
    }
    propose(at, at + 1, {vowel});
  }
  if (size < kMinMistypedLetters ||
      words[form_atom(form)][WordFacts::kFrequency] > WordFacts::kRare)
    return spellings;
  // A change at either end is more often a prefix or a suffix than a slip.
  for (size_t at = 1; at + 1 < size; ++at) {
    propose_if_frequent(at, at + 2, {letters[at + 1], letters[at]});
    propose_if_frequent(at, at, {letters[at]});
    if (at > 1 && at + 2 < size) propose_if_frequent(at, at + 1, {});
  }
  for (size_t at = 2; at + 2 < size && size > kMinMistypedLetters; ++at) {
    for (const uint32_t vowel : kVowels) propose_if_frequent(at, at, {vowel});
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

}  // namespace pydfs
