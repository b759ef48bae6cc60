#include "morphology/user_lexicon.h"

#include <stdexcept>

#include "base/error.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

// This also makes typographic quotes plain, and drops invisible characters.
void append_lookup_form(std::string_view form, std::string& out) {
  constexpr uint32_t kSigma = 0x3C3, kFinalSigma = 0x3C2;
  for (size_t at = 0; at < form.size();) {
    const size_t start = at;
    const CharInfo one = next_char(form, at);
    const bool is_capital_sigma = one.lower == kSigma && one.kind == CharClass::kUpper;
    if (is_capital_sigma && is_final_sigma(form, start)) {
      append_char(kFinalSigma, out);
    } else if (one.lower != 0) {
      append_char(one.lower, out);
    }
  }
}

}  // namespace

UserLexicon::UserLexicon(const std::vector<std::array<std::string, 3>>& entries) {
  for (const auto& [form, lemma, upos] : entries) {
    const bool breaks_rows = lemma.find_first_of("\t\r\n") != lemma.npos;
    if (lemma.empty() || breaks_rows || find_invalid_utf8(lemma) != lemma.npos) {
      throw std::invalid_argument(quote(lemma) + " cannot be a lemma");
    }
    lemmas_[upos + '\t' + form] = lemma;
  }
}

const std::string* UserLexicon::find(const Analysis& word, std::string& key) const {
  key.assign(word.coarse_tag()).push_back('\t');
  const size_t prefix = key.size();
  auto found = lemmas_.find(key.append(word.form));
  if (found == lemmas_.end()) {
    key.resize(prefix);
    append_lookup_form(word.form, key);
    if (std::string_view(key).substr(prefix) != word.form) found = lemmas_.find(key);
  }
  return found == lemmas_.end() ? nullptr : &found->second;
}

}  // namespace pydfs
