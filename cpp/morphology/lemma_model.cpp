#include "morphology/lemma_model.h"

#include "morphology/respelling.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

EditRules load_lemma_rules(const Archive& archive, const std::string& name) {
  check_model(archive.text(name + ".edits").find('\t') == std::string_view::npos,
              "a lemma has a tab");
  return EditRules(archive, name);
}

}  // namespace

LemmaModel::LemmaModel(const Archive& archive)
    : normalizer_(archive), exceptions_(load_lemma_rules(archive, "lemmas")) {
  if (archive.has_section("suffix_lemmas"))
    suffix_rules_ = load_lemma_rules(archive, "suffix_lemmas");
  if (!archive.has("lemmas.endings")) return;
  guesser_.emplace(archive);
  casings_.emplace(archive, "lemmas.casings", kCasings);
}

std::array<uint32_t, 4> LemmaModel::casing_keys(uint32_t shape_atom, std::string_view lemma,
                                                const TagCode& tag, const Vocabulary& words) {
  const uint32_t shaped = hash_pair(shape_atom, tag.upos), atom = form_atom(lemma);
  const WordFacts facts = words[atom];
  const bool is_known = facts[WordFacts::kFrequency] >= WordFacts::kEstablished;
  const uint32_t kind = 2 * facts[WordFacts::kCapitalization] + is_known;
  return {shaped + atom, hash_pair(shaped, kind), shaped, shape_atom};
}

void LemmaModel::recase(Casing casing, std::string_view form, std::string& lemma) {
  if (casing == kTitle) lemma = capitalised(lemma);
  if (casing == kUpper) lemma = to_upper_case(lemma);
  if (casing != kAsForm) return;
  // Letters that both share, in order, are spelt as in the form.
  std::string spelt;
  size_t in_form = 0;
  for (size_t at = 0, next = 0; at < lemma.size(); at = next) {
    const uint32_t letter = next_char(lemma, next).lower;
    size_t after = in_form;
    const bool shared = in_form < form.size() && next_char(form, after).lower == letter;
    spelt += shared ? form.substr(in_form, after - in_form)
                    : std::string_view(lemma).substr(at, next - at);
    if (shared) in_form = after;
  }
  lemma.swap(spelt);
}

bool LemmaModel::find(std::string_view form, const TagCode& tag, std::string& lemma) const {
  std::string normal;
  const std::string_view plain = normalizer_.apply(form, normal);
  WordCode code;
  encode_form(plain, code.atoms);
  tag.copy_to(code);
  std::string visible;
  if (suffix_rules_ &&
      suffix_rules_->apply(lemma_keys(code), without_invisibles(form, visible), lemma) &&
      trim(lemma) == lemma) {
    return lemma != form;
  }
  const std::string lower = to_lower(plain);
  const bool inflected = !guesser_->is_uninflected(tag);
  if (!exceptions_.apply(exception_keys(code.atoms[kAtomForm], tag, inflected), lower, lemma))
    guesser_->guess(lower, tag, lemma);
  int32_t casing = HashTable::kAbsent;
  for (const uint32_t key : casing_keys(code.atoms[kAtomShape], lemma, tag, guesser_->words())) {
    if ((casing = casings_->find(key)) != HashTable::kAbsent) break;
  }
  if (casing > kAsForm || lower != plain)
    recase(casing == HashTable::kAbsent ? kAsForm : static_cast<Casing>(casing), plain, lemma);
  if (plain != form) respell_as_form(normalizer_, form, lemma);
  return !lemma.empty() && lemma != form && trim(lemma) == lemma;
}

}  // namespace pydfs
