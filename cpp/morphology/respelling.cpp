#include "morphology/respelling.h"

#include "morphology/edit_rules.h"
#include "text/unicode.h"

namespace pydfs {

void respell_as_form(const Normalizer& normalizer, std::string_view form, std::string& lemma) {
  std::string scratch, other_scratch;
  const std::string_view written = normalizer.apply_in_same_script(form, scratch);
  const std::string_view normal = normalizer.apply(form, other_scratch);
  if (written == normal || lemma.empty()) return;
  if (lemma == normal) {
    lemma = written;
    return;
  }
  const std::string lower = to_lower(lemma);
  std::string respelled;
  if (starts_with(to_lower(normal), lower))
    respelled = normalizer.written_prefix(written, count_chars(lemma));
  if (respelled.empty() && normalizer.is_in_other_script(written))
    respelled = normalizer.to_other_script(lower);
  if (respelled.empty()) return;
  if (normalizer.normalized(respelled) == lemma) {
    lemma = respelled;
  } else {
    lemma = lower == lemma ? to_lower(respelled) : capitalised(to_lower(respelled));
  }
}

}  // namespace pydfs
