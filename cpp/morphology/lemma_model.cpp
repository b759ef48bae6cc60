#include "morphology/lemma_model.h"

#include "morphology/respelling.h"
#include "morphology/spelling_repair.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

EditRules load_lemma_rules(const Archive& archive, const std::string& name) {
  check_model(archive.text(name + ".edits").find('\t') == std::string_view::npos,
              "a lemma has a tab");
  return EditRules(archive, name);
}

uint32_t shape_of(std::string_view form) {
  WordCode code;
  encode_form(form, code.atoms);
  return code.atoms[kAtomShape];
}

void remove_group_separators(char separator, std::string& number) {
  if (starts_with(number, "0")) return;
  const auto is_digit = [&](size_t at) { return number[at] >= '0' && number[at] <= '9'; };
  for (size_t at = number.size(), digits = 0; at-- > 1;) {
    if (number[at] == separator && digits > 0 && digits % 3 == 0 && is_digit(at - 1)) {
      number.erase(at, 1);
    } else {
      digits = is_digit(at) ? digits + 1 : 0;
    }
  }
}

// As in German Äpfel and apfel, whose first vowel changes.
bool differ_by_initial_accent(std::string_view form, std::string_view lemma) {
  if (form.empty() || lemma.empty()) return false;
  size_t in_form = 0, in_lemma = 0;
  const bool differ = next_char(form, in_form).lower != next_char(lemma, in_lemma).lower;
  return differ && in_form > in_lemma && in_form < form.size() && in_lemma < lemma.size() &&
         next_char(form, in_form).lower == next_char(lemma, in_lemma).lower;
}

}  // namespace

LemmaModel::LemmaModel(const Archive& archive)
    : normalizer_(archive),
      exceptions_(load_lemma_rules(archive, "lemmas")),
      auxiliaries_(archive) {
  if (archive.has_section("suffix_lemmas"))
    suffix_rules_ = load_lemma_rules(archive, "suffix_lemmas");
  if (!archive.has("lemmas.endings")) return;
  guesser_.emplace(archive);
  casings_.emplace(archive, "lemmas.casings", kCasings);
  if (archive.has_section("compounds")) compounds_.emplace(archive);
}

std::array<uint32_t, LemmaModel::kCasingKeys> LemmaModel::casing_keys(uint32_t shape_atom,
                                                                      std::string_view lemma,
                                                                      const TagCode& tag,
                                                                      WordPlace place,
                                                                      const LemmaGuesser& guesser) {
  const uint32_t shaped = hash_pair(shape_atom, tag.upos), atom = form_atom(lemma);
  const WordFacts facts = guesser.words()[atom];
  const bool is_known = facts[WordFacts::kFrequency] >= WordFacts::kEstablished;
  const uint32_t kind = 2 * facts[WordFacts::kCapitalization] + is_known;
  const uint32_t placed = hash_pair(shaped + 1, static_cast<uint32_t>(place));
  return {placed + atom, shaped + atom, hash_pair(placed, kind), hash_pair(shaped, kind), placed,
          shaped,        shape_atom};
}

void LemmaModel::recase(Casing casing, std::string_view form, std::string& lemma) {
  if (casing == kTitle) lemma = capitalised(lemma);
  if (casing == kUpper) lemma = to_upper_case(lemma);
  if (casing >= kWithoutCommas)
    remove_group_separators(casing == kWithoutCommas ? ',' : '.', lemma);
  if (casing != kAsForm) return;
  if (starts_with_capital(form) && differ_by_initial_accent(form, lemma)) {
    lemma = capitalised(lemma);
    return;
  }
  // If both start alike, the letters that they share, in order, are spelt as in the form.
  std::string spelt;
  size_t in_form = 0;
  for (size_t at = 0, next = 0; at < lemma.size(); at = next) {
    const uint32_t letter = next_char(lemma, next).lower;
    size_t after = in_form;
    const bool shared =
        (at == 0 || in_form > 0) && in_form < form.size() && next_char(form, after).lower == letter;
    spelt += shared ? form.substr(in_form, after - in_form)
                    : std::string_view(lemma).substr(at, next - at);
    if (shared) in_form = after;
  }
  // A word in capitals gets its new ending in capitals too. An initial is no such word.
  const size_t letters = count_chars(form) - ends_with(form, ".");
  const bool in_capitals =
      in_form > 0 && starts_with_capital(form) && letters > 1 && to_upper_case(form) == form;
  lemma = in_capitals ? to_upper_case(spelt) : std::move(spelt);
}

void LemmaModel::add_capitals(std::string_view form, uint32_t shape_atom, std::string_view unmarked,
                              const TagCode& tag, WordPlace place, std::string& lemma) const {
  // Treebanks have few sentences in capitals. An ordinary word in one reads as if it came first.
  static const uint32_t all_capitals = shape_of("AB"), name = hash_text("PROPN");
  const Dictionary* dictionary = guesser_->dictionary();
  if (shape_atom == all_capitals && tag.upos != name && dictionary &&
      dictionary->weight(unmarked, tag.upos) > 0 && count_chars(form) > 3 &&
      guesser_->words()[form_atom(unmarked)][WordFacts::kCapitalization] != WordFacts::kAcronym) {
    const std::string title = capitalised(to_lower(form));
    if (const uint32_t shape = shape_of(title); shape != all_capitals)
      return add_capitals(title, shape, unmarked, tag, WordPlace::kFirst, lemma);
  }
  int32_t casing = HashTable::kAbsent;
  for (const uint32_t key : casing_keys(shape_atom, unmarked, tag, place, *guesser_)) {
    if ((casing = casings_->find(key)) != HashTable::kAbsent) break;
  }
  if (casing > kAsForm || !starts_with(form, lemma))
    recase(casing == HashTable::kAbsent ? kAsForm : static_cast<Casing>(casing), form, lemma);
}

TagEvidence LemmaModel::find_in_lower_case(std::string_view form, uint32_t atom, const TagCode& tag,
                                           bool is_capitalized, std::string& lemma) const {
  static const uint32_t name = hash_text("PROPN"), noun = hash_text("NOUN");
  const Dictionary* dictionary = guesser_->dictionary();
  const bool inflected = !guesser_->is_uninflected(tag);
  if (exceptions_.apply(exception_keys(atom, tag, inflected), form, lemma) ||
      (!inflected && exceptions_.apply(any_tag_keys(atom, tag.upos), form, lemma)))
    return cost_of_absence(tag.upos) > 0 ? TagEvidence::kListed : TagEvidence::kNone;
  if (guesser_->guess(form, tag, lemma))
    return inflected || lemma == form || !Dictionary::is_verb(tag.upos) ? TagEvidence::kListed
                                                                        : TagEvidence::kInflected;
  if (dictionary && tag.upos != name) {
    if (const std::string word = without_lengthening(form, guesser_->words()); !word.empty())
      return find_in_lower_case(word, form_atom(word), tag, is_capitalized, lemma);
  }
  if (!is_capitalized && tag.upos != name && cost_of_absence(tag.upos) > 0) {
    std::string repaired;
    for (const std::string& spelling : likely_spellings(form, guesser_->words())) {
      if (!exceptions_.apply(exception_keys(form_atom(spelling), tag, inflected), spelling,
                             repaired) &&
          !guesser_->guess(spelling, tag, repaired))
        continue;
      lemma.swap(repaired);
      return TagEvidence::kListed;
    }
  }
  // What may be a name loses its ending only if that leaves a name, or for a noun any word.
  if (is_capitalized && guesser_->has_uninflected_names() && lemma != form &&
      (tag.upos == name || (tag.upos == noun && dictionary))) {
    const WordFacts facts = guesser_->words()[form_atom(lemma)];
    const bool is_known = tag.upos == name ? facts[WordFacts::kCapitalization] >= WordFacts::kName
                                           : facts[WordFacts::kFrequency] > 0;
    if (!is_known && !guesser_->follows_usual_rule(form, tag, lemma)) lemma = form;
  }
  return tag.upos != name && cost_of_absence(tag.upos) > 0 ? TagEvidence::kUnlisted
                                                           : TagEvidence::kNone;
}

// The form may be that of a full verb too, which the guesser has preferred.
bool LemmaModel::find_auxiliary(std::string_view form, const TagCode& tag,
                                std::string& lemma) const {
  std::string_view registered = auxiliaries_.registered(lemma);
  if (registered.empty()) registered = auxiliaries_.registered(form);
  if (registered.empty() && guesser_->dictionary()) {
    LemmaCandidates found;
    guesser_->dictionary()->find(form, tag.upos, found);
    for (const auto& candidate : found) {
      if (registered.empty()) registered = auxiliaries_.registered(candidate.lemma);
    }
  }
  if (!registered.empty()) lemma = registered;
  return !registered.empty();
}

TagEvidence LemmaModel::find(std::string_view form, const TagCode& tag, WordPlace place,
                             std::string& lemma) const {
  std::string normal;
  const std::string_view plain = normalizer_.apply(form, normal);
  WordCode code;
  encode_form(plain, code.atoms);
  tag.copy_to(code);
  std::string visible;
  if (suffix_rules_ &&
      suffix_rules_->apply(lemma_keys(code), without_invisibles(form, visible), lemma) &&
      trim(lemma) == lemma) {
    return TagEvidence::kNone;
  }
  guesser_->words().prefetch(code.atoms[kAtomForm]);
  const std::string lower = to_lower(plain);
  TagEvidence evidence =
      find_in_lower_case(lower, code.atoms[kAtomForm], tag, starts_with_capital(plain), lemma);
  static const uint32_t auxiliary = hash_text("AUX");
  if (tag.upos == auxiliary && !auxiliaries_.empty()) {
    if (find_auxiliary(lower, tag, lemma))
      return evidence == TagEvidence::kInflected ? evidence : TagEvidence::kListed;
    evidence = TagEvidence::kNoAuxiliary;
  }
  // The capital in "SMS" is no plural.
  if (ends_with(plain, "S") && has_no_syllable(lower) && lemma + 's' == lower) lemma = lower;
  const std::string unmarked = lemma;
  if (compounds_) lemma = compounds_->mark(*guesser_, unmarked, tag.upos);
  add_capitals(plain, code.atoms[kAtomShape], unmarked, tag, place, lemma);
  if (plain != form || normalizer_.merges_dotless_i()) respell_as_form(normalizer_, form, lemma);
  // A non-joiner belongs between letters, so it goes with the ending that followed it.
  constexpr std::string_view kNonJoiner = "\u200C";
  while (ends_with(lemma, kNonJoiner)) lemma.resize(lemma.size() - kNonJoiner.size());
  if (lemma.empty() || trim(lemma) != lemma) lemma = form;
  return evidence;
}

}  // namespace pydfs
