#include "morphology/lemma_guesser.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "morphology/spelling_repair.h"

namespace pydfs {
namespace {

using Choice = EndingRules::Choice;

// These bonuses and penalties are in units of cost. They were chosen on the development sets of
// twelve languages.
constexpr int kCoarseTagCost = 20, kDictionaryRuleCost = 24, kKnownLemma = 30, kUnchanged = 18;
constexpr int kByFrequency[] = {0, 14, 20, 24, 26, 26, 26, 26};
constexpr int kUnproposedCost = 44, kWeightBonus = 5, kImpossibleUnchangedCost = 64;

constexpr size_t kMinHeadLetters = 3, kMinTailLetters = 4, kLongTailLetters = 7,
                 kMaxCompoundBytes = 80;
constexpr uint32_t kUsualRuleCost = 2;

bool is_abbreviation(std::string_view form, uint32_t upos) {
  static const uint32_t noun = hash_text("NOUN"), name = hash_text("PROPN");
  return (upos == noun || upos == name) && has_no_syllable(form);
}

}  // namespace

uint32_t LemmaGuesser::lemma_ending_key(std::string_view lemma, uint32_t upos, int letters) {
  size_t start = lemma.size();
  for (int count = 0; count < letters && start > 0; ++count) start = previous_char(lemma, start);
  return hash_pair(form_atom(lemma.substr(start)), Dictionary::word_class(upos));
}

LemmaGuesser::LemmaGuesser(const Archive& archive)
    : words_(archive),
      rules_(archive, "lemmas"),
      has_uninflected_names_(
          archive.has("lemmas.lemma_endings") &&
          rules_.is_flagged(uninflected_key(coarse_tag_key({hash_text("PROPN")})))) {
  if (archive.has("lemmas.lemma_endings")) lemma_endings_.emplace(archive, "lemmas.lemma_endings");
  if (archive.has_section("dictionary")) dictionary_.emplace(archive);
  if (archive.has_section("morphemes")) segmenter_.emplace(archive);
}

bool LemmaGuesser::guess(std::string_view form, const TagCode& tag, std::string& lemma) const {
  if (segmenter_ && segmenter_->segment(form, tag, lemma)) return false;
  LemmaCandidates found;
  size_t start = 0;
  if (dictionary_) {
    dictionary_->find(form, tag.upos, found);
    if (found.size == 0 && dictionary_->has_compounds(tag.upos))
      start = look_up_compound(form, tag.upos, found);
  }
  // Only rules that were checked against whole paradigms can outweigh the tag.
  const bool is_listed = found.size > 0 && (found.has(form.substr(start)) || !is_uninflected(tag) ||
                                            dictionary_->has_paradigms(tag.upos));
  if (is_listed) {
    lemma.assign(form.substr(0, start)).append(choose(form.substr(start), tag, found));
  } else {
    guess_by_analogy(form, tag, lemma);
  }
  // The last letters of an abbreviation are no ending, except for the s of "CDs".
  if (lemma != form && is_abbreviation(form, tag.upos) &&
      !words_[form_atom(form)][WordFacts::kInTreebank])
    lemma = form.substr(0, form.size() - (form.size() > 2 && form.back() == 's'));
  return is_listed;
}

bool LemmaGuesser::follows_usual_rule(std::string_view form, const TagCode& tag,
                                      std::string_view lemma) const {
  const Span<const int32_t> choices = rules_.choices(full_tag_key(tag), {});
  std::string scratch;
  return !choices.empty() && Choice::unpack(choices[0]).cost <= kUsualRuleCost && !lemma.empty() &&
         rules_.apply(Choice::unpack(choices[0]).rewriting, form, scratch) == lemma;
}

// The longest tail wins. A short one must follow a word, perhaps with a linking letter.
size_t LemmaGuesser::look_up_compound(std::string_view form, uint32_t upos,
                                      LemmaCandidates& found) const {
  found.size = 0;
  if (form.size() > kMaxCompoundBytes) return 0;
  const size_t letters = count_chars(form);
  FormHash head;
  bool follows_word = false;
  for (size_t at = 0, count = 1; count + kMinTailLetters <= letters; ++count) {
    const uint32_t letter = next_char(form, at).lower;
    head.add(letter);
    const bool is_word = count >= kMinHeadLetters && words_[head.atom()].bits != 0;
    if (std::exchange(follows_word, is_word) || is_word || letter == '-' ||
        (count >= kMinHeadLetters && count + kLongTailLetters <= letters)) {
      dictionary_->find(form.substr(at), upos, found);
      if (found.size > 0) return at;
    }
  }
  return 0;
}

// A lemma is likelier if the tag's rules propose it, and if it is frequent.
const std::string& LemmaGuesser::choose(std::string_view form, const TagCode& tag,
                                        const LemmaCandidates& found) const {
  if (found.size == 1) return found.items[0].lemma;
  std::array<int, LemmaCandidates::kMost> costs;
  // Without whole paradigms, the dictionary's rules give false lemmas too, such as "see" for
  // "seeded".
  const bool is_checked = dictionary_->has_paradigms(tag.upos);
  costs.fill(is_checked ? kUnproposedCost : 2 * kUnproposedCost);
  std::string scratch;
  int handicap = 0;
  for (const uint32_t key : {full_tag_key(tag), coarse_tag_key(tag)}) {
    for (const int32_t bits : rules_.choices(key, form)) {
      const Choice choice = Choice::unpack(bits);
      const std::string_view proposed = rules_.apply(choice.rewriting, form, scratch);
      for (size_t at = 0; at < found.size; ++at) {
        if (found.items[at].lemma == proposed)
          costs[at] = std::min(costs[at], static_cast<int>(choice.cost) + handicap);
      }
    }
    handicap = kCoarseTagCost;
  }
  for (size_t at = 0; at < found.size; ++at) {
    costs[at] -= kWeightBonus * found.items[at].weight;
    // Such a lexicon also lists plurals such as "oxen" as words.
    if (!is_checked && found.items[at].lemma == form && !is_uninflected(tag))
      costs[at] += 2 * kUnproposedCost;
  }
  return found.items[std::min_element(costs.begin(), costs.begin() + found.size) - costs.begin()]
      .lemma;
}

// How much likelier a lemma is for being a word. That the form itself is one says nothing.
int LemmaGuesser::support(std::string_view lemma, bool unchanged, uint32_t upos) const {
  int total = 0, pieces = 0;
  for (; !lemma.empty(); ++pieces) {
    const std::string_view piece = take_morpheme(lemma);
    const WordFacts facts = words_[form_atom(piece)];
    total += unchanged ? kUnchanged : kByFrequency[facts[WordFacts::kFrequency]];
    if (facts[WordFacts::kLemmaOf] & WordFacts::lemma_bit(upos) ||
        (dictionary_ && dictionary_->weight(piece, upos) > 0))
      total += kKnownLemma;
  }
  return total / std::max(pieces, 1);
}

bool LemmaGuesser::has_possible_ending(std::string_view lemma, uint32_t upos) const {
  if (!lemma_endings_) return true;
  const uint32_t letters = lemma_endings_->find(lemma_ending_key({}, upos, 0));
  return letters == 0 || letters > kMaxLemmaEnding ||
         lemma_endings_->find(lemma_ending_key(lemma, upos, static_cast<int>(letters))) != 0;
}

void LemmaGuesser::guess_by_analogy(std::string_view form, const TagCode& tag,
                                    std::string& lemma) const {
  const Span<const int32_t> exact = rules_.choices(full_tag_key(tag), form);
  std::string scratch;
  // Pronouns are irregular, and nobody coins new ones, so their rules must lead to a known word.
  static const uint32_t pronoun = hash_text("PRON"), determiner = hash_text("DET"),
                        numeral = hash_text("NUM");
  const bool is_closed = (tag.upos == pronoun || tag.upos == determiner || tag.upos == numeral) &&
                         std::none_of(form.begin(), form.end(), is_ascii_digit);
  const auto is_invented = [&](std::string_view candidate) {
    if (!is_closed || candidate == form) return false;
    const WordFacts facts = words_[form_atom(candidate)];
    return !(facts[WordFacts::kLemmaOf] & WordFacts::lemma_bit(tag.upos)) &&
           facts[WordFacts::kFrequency] < WordFacts::kOccasional;
  };
  if (exact.size() == 1) {
    lemma = rules_.apply(Choice::unpack(exact[0]).rewriting, form, scratch);
    if (!lemma.empty() && has_possible_ending(lemma, tag.upos) && !is_invented(lemma)) return;
  }
  lemma = form;
  int best = std::numeric_limits<int>::min();
  const auto consider = [&](const EndingRules& rules, Span<const int32_t> choices, int handicap) {
    for (const int32_t bits : choices) {
      const Choice choice = Choice::unpack(bits);
      int score = -static_cast<int>(choice.cost) - handicap;
      if (score + kKnownLemma + kByFrequency[WordFacts::kUbiquitous] <= best) break;
      const std::string_view candidate = rules.apply(choice.rewriting, form, scratch);
      if (candidate.empty() || is_invented(candidate)) continue;
      score += support(candidate, candidate == form, tag.upos);
      if (score > best && !has_possible_ending(candidate, tag.upos)) {
        if (candidate != form) continue;
        if (Dictionary::is_verb(tag.upos)) score -= kImpossibleUnchangedCost;
      }
      if (score > best) best = score, lemma = candidate;
    }
  };
  consider(rules_, exact, 0);
  consider(rules_, rules_.choices(coarse_tag_key(tag), form), kCoarseTagCost);
  // A lexicon has the persons and tenses that a small treebank lacks.
  if (dictionary_ && (best < -kImpossibleUnchangedCost / 2 || !is_uninflected(tag))) {
    const EndingRules& rules = dictionary_->rules();
    consider(rules, rules.choices(Dictionary::word_class(tag.upos), form), kDictionaryRuleCost);
  }
}

}  // namespace pydfs
