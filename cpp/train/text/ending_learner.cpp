#include "train/text/ending_learner.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "morphology/lemma_guesser.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr size_t kMaxChoices = 8, kMaxPrefixLength = 3, kMinStemLength = 3;
constexpr double kNegligible = 0.004, kUninflected = 0.9;
constexpr char32_t kWildcard = RewriteRule::kAnyLetter;

std::u32string letters_of(std::string_view text) {
  std::u32string letters;
  for (size_t at = 0; at < text.size();) letters += EndingRules::letter(next_char(text, at));
  return letters;
}

size_t shared_start(std::u32string_view a, std::u32string_view b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

// Turns the letters of a longest common subsequence into wildcards.
void blank_shared_letters(std::u32string& a, std::u32string& b) {
  constexpr size_t kMost = RewriteRule::kMaxLetters;
  uint8_t shared[kMost + 1][3 * kMost + 1] = {};
  for (size_t i = a.size(); i-- > 0;) {
    for (size_t j = b.size(); j-- > 0;) {
      shared[i][j] =
          a[i] == b[j] ? shared[i + 1][j + 1] + 1 : std::max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    if (a[i] == b[j]) {
      a[i++] = b[j++] = kWildcard;
    } else {
      ++(shared[i + 1][j] >= shared[i][j + 1] ? i : j);
    }
  }
}

bool may_fit(const std::u32string& strip, const std::u32string& ending) {
  const auto [in_strip, in_ending] = std::mismatch(
      strip.rbegin(), strip.rend(), ending.rbegin(), ending.rend(),
      [](char32_t wanted, char32_t found) { return wanted == kWildcard || wanted == found; });
  return in_strip == strip.rend() || in_ending == ending.rend();
}

}  // namespace

std::optional<std::string> rewriting_between(std::string_view form_text,
                                             std::string_view lemma_text, size_t most_letters) {
  const std::u32string all_letters = letters_of(form_text), lemma = letters_of(lemma_text);
  const std::u32string_view form = all_letters;
  size_t front = 0, shared = shared_start(form, lemma);
  for (size_t cut = 1; cut <= kMaxPrefixLength && cut < form.size(); ++cut) {
    const size_t longer = shared_start(form.substr(cut), lemma);
    if (longer >= kMinStemLength && longer > shared + 1) front = cut, shared = longer;
  }
  std::u32string strip(form.substr(front + shared)), append(lemma.substr(shared));
  if (strip.size() > most_letters || append.size() > 3 * most_letters) return std::nullopt;
  blank_shared_letters(strip, append);
  std::string line;
  for (const char32_t letter :
       std::u32string(form.substr(0, front)) + U'\t' + strip + U'\t' + append)
    append_char(letter, line);
  if (line.find_first_of("0123456789\r") != line.npos) return std::nullopt;
  return line;
}

void EndingLearner::add(std::string_view form, std::string_view lemma,
                        std::initializer_list<uint32_t> tag_keys) {
  for (const uint32_t key : tag_keys) {
    auto& [unchanged, all] = unchanged_[LemmaGuesser::uninflected_key(key)];
    unchanged += form == lemma, ++all;
  }
  // What one abbreviation stands for says nothing about another.
  if (ends_with(form, ".") && lemma.size() > form.size()) return;
  const std::optional<std::string> line = rewriting_between(form, lemma, limits_.letters);
  if (!line) return;
  const int number = rewritings_.add(*line);
  if (strips_.size() < rewritings_.size())
    strips_.push_back(letters_of(RewriteRule::read(*line).strip));
  const Type* type = &types_.emplace_back(Type{letters_of(form), number});
  for (const uint32_t key : tag_keys) by_tag_[key].push_back(type);
}

uint32_t EndingLearner::place_of(const Distribution& distribution) {
  std::vector<int32_t> list;
  for (size_t at = 0, last = false; !last; ++at) {
    last = at + 1 == std::min(distribution.size(), kMaxChoices) ||
           distribution[at + 1].first < kNegligible;
    // Coarse steps let many endings share one list.
    const double cost =
        2 * std::round(-std::log(distribution[at].first) * EndingRules::kCostUnit / 2);
    list.push_back(EndingRules::Choice{number_of(rewritings_[distribution[at].second]),
                                       static_cast<uint32_t>(std::min(cost, 127.0)), last != 0}
                       .pack());
  }
  const auto [place, is_new] = places_.try_emplace(list, choices_.size());
  if (is_new) choices_.insert(choices_.end(), list.begin(), list.end());
  return place->second >> CompactTable::kValueBits ? 0 : place->second;
}

// An ending's counts are smoothed with the distribution of the ending one letter shorter (Witten
// and Bell).
void EndingLearner::grow(uint32_t key, const std::u32string& ending,
                         const std::vector<const Type*>& types, const Distribution& shorter) {
  std::map<int, double> weights;
  for (const Type* type : types) ++weights[type->rewriting];
  const double kinds = static_cast<double>(weights.size());
  double fitting = 0, total = 0;
  for (const auto& [share, number] : shorter) fitting += share * may_fit(strips_[number], ending);
  for (const auto& [share, number] : shorter) {
    if (may_fit(strips_[number], ending)) weights[number] += 2 * kinds * share / fitting;
  }
  for (const auto& entry : weights) total += entry.second;
  Distribution distribution;
  for (const auto& [number, weight] : weights) distribution.emplace_back(weight / total, number);
  std::sort(distribution.rbegin(), distribution.rend());
  endings_.insert({types.size(), {key, place_of(distribution)}});

  // Longer endings would only agree, unless a rule from a shorter one still competes.
  const bool settled = (kinds == 1 && distribution[0].first > 0.85) || kinds <= limits_.rules;
  if (settled || types.size() == 1 || ending.size() == EndingRules::kMaxEndingLength) return;
  std::map<char32_t, std::vector<const Type*>> by_letter;
  for (const Type* type : types) {
    if (type->form.size() > ending.size())
      by_letter[type->form[type->form.size() - ending.size() - 1]].push_back(type);
  }
  for (const auto& [letter, some] : by_letter) {
    if (some.size() < limits_.types) continue;
    if (some.size() > 1 || some[0]->rewriting != distribution[0].second || ending.empty())
      grow(EndingRules::longer_key(key, letter), letter + ending, some, distribution);
  }
}

void EndingLearner::learn() {
  const uint32_t none = number_of("\t\t");
  // No list may be at 0, which means an absent key, or be taken for a flag.
  choices_.assign(EndingRules::kFlag + 1, EndingRules::Choice{none, 0, true}.pack());
  for (const auto& [key, types] : by_tag_) grow(key, {}, types, {});
  for (const auto& [key, counts] : unchanged_) {
    if (counts.first >= kUninflected * counts.second)
      endings_.insert({SIZE_MAX, {key, EndingRules::kFlag}});  // first, so that none is lost
  }
}

void EndingLearner::store(const std::string& section, Archive& archive) const {
  CompactTable::Entries entries;
  for (const auto& ending : endings_) entries.push_back(ending.second);
  std::string lines;
  for (const std::string& line : stored_.all()) lines += line + '\n';
  archive.put(section + ".endings", CompactTable::build(entries));
  archive.put(section + ".choices", choices_);
  archive.put(section + ".rewritings", std::move(lines));
}

}  // namespace pydfs
