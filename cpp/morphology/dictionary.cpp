#include "morphology/dictionary.h"

#include <algorithm>

#include "features/encoder.h"

namespace pydfs {

bool LemmaCandidates::has(std::string_view lemma) const {
  return std::any_of(begin(), end(), [&](const Candidate& one) { return one.lemma == lemma; });
}

void LemmaCandidates::add(std::string_view lemma, int weight) {
  if (size == kMost || has(lemma)) return;
  items[size].lemma = lemma;
  items[size++].weight = weight;
}

uint32_t Dictionary::word_class(uint32_t upos) {
  static const uint32_t auxiliary = hash_text("AUX"), verb = hash_text("VERB");
  return upos == auxiliary ? verb : upos;
}

bool Dictionary::is_verb(uint32_t upos) {
  static const uint32_t verb = hash_text("VERB");
  return word_class(upos) == verb;
}

uint32_t Dictionary::lemma_key(std::string_view lemma, uint32_t word_class) {
  return hash_finish(hash_step(hash_bytes(lemma), word_class));
}

Dictionary::Dictionary(const Archive& archive)
    : lemmas_(archive, "dictionary.lemmas"),
      exceptions_(archive, "dictionary.exceptions"),
      rules_(archive, "dictionary") {}

int Dictionary::weight(std::string_view lemma, uint32_t upos) const {
  return value(lemmas_, lemma_key(lemma, word_class(upos)));
}

void Dictionary::find(std::string_view form, uint32_t upos, LemmaCandidates& found) const {
  found.size = 0;
  const uint32_t kind = word_class(upos), atom = form_atom(form), own_key = lemma_key(form, kind);
  exceptions_.prefetch(exception_key(atom, kind, 0));
  lemmas_.prefetch(own_key);
  const Span<const int32_t> choices = rules_.choices(kind, form);
  if (choices.empty()) return;
  std::string scratch;
  for (uint32_t number = 0; number < LemmaCandidates::kMost; ++number) {
    const int rule = value(exceptions_, exception_key(atom, kind, number));
    const std::string_view lemma = rule == 0 ? "" : rules_.apply(rule - 1, form, scratch);
    if (lemma.empty()) break;
    found.add(lemma, weight(lemma, kind));
  }
  if (found.size > 0) return;
  if (const int own = value(lemmas_, own_key)) found.add(form, own);

  // Several keys are made before any is looked up, so that their misses in the cache overlap.
  constexpr size_t kAtOnce = 16;
  for (size_t first = 0; first < choices.size(); first += kAtOnce) {
    uint32_t keys[kAtOnce], rules[kAtOnce];
    size_t count = 0;
    for (const int32_t bits : choices.slice(first, std::min(kAtOnce, choices.size() - first))) {
      rules[count] = EndingRules::Choice::unpack(bits).rewriting;
      const std::string_view lemma = rules_.apply(rules[count], form, scratch);
      if (!lemma.empty()) lemmas_.prefetch(keys[count++] = lemma_key(lemma, kind));
    }
    for (size_t at = 0; at < count; ++at) {
      if (const int known = value(lemmas_, keys[at]))
        found.add(rules_.apply(rules[at], form, scratch), known);
    }
  }
}

}  // namespace pydfs
