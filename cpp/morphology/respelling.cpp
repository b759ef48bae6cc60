#include "morphology/respelling.h"

#include "morphology/edit_rules.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

bool is_i(CharInfo letter) { return letter.lower == 'i' || letter.lower == U'ı'; }

// Each i of the lemma is dotted if the form's next i is, and in Turkish I is the capital of ı. By
// vowel harmony, that also suits a vowel that the form has dropped, as in "ağzı" for "ağız".
std::string with_dots_of(std::string_view form, std::string_view lemma) {
  std::string result;
  size_t in_form = 0;
  for (size_t at = 0, next = 0; at < lemma.size(); at = next) {
    const CharInfo letter = next_char(lemma, next);
    std::string_view spelling = lemma.substr(at, next - at);
    while (is_i(letter) && in_form < form.size()) {
      const size_t start = in_form;
      const CharInfo written = next_char(form, in_form);
      if (!is_i(written)) continue;
      const bool is_dotted = written.lower == 'i' && form[start] != 'I';
      spelling =
          letter.kind == CharClass::kUpper ? (is_dotted ? "İ" : "I") : (is_dotted ? "i" : "ı");
      break;
    }
    result += spelling;
  }
  return result;
}

}  // namespace

void respell_as_form(const Normalizer& normalizer, std::string_view form, std::string& lemma) {
  std::string scratch, other_scratch;
  const std::string_view written = normalizer.apply_in_same_script(form, scratch);
  if (normalizer.merges_dotless_i()) {
    lemma = with_dots_of(written, lemma);
    return;
  }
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
