#include "tokenize/multiwords.h"

#include <algorithm>

#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr size_t kMaxWordsInToken = 16;

bool has_apostrophe(std::string_view text) {
  return text.find('\'') != text.npos || text.find("’") != text.npos;
}

}  // namespace

MultiwordModel::MultiwordModel(const Archive& archive)
    : rules_(archive, "multiwords"),
      vocabulary_(archive),
      ambiguous_(split(archive.text("multiwords.doubtful"), "\n")) {
  for (const std::string_view token : ambiguous_)
    ambiguous_sizes_[token.back() & 31] |= 1u << token.size() % 32;
}

bool MultiwordModel::is_listed(std::string_view token) const {
  return std::binary_search(ambiguous_.begin(), ambiguous_.end(), to_lower(token));
}

// A rule for an ending fits "hacerlo", and also "Carlos", but no verb is left of that.
// An empty vocabulary gives no evidence against a rule.
bool MultiwordModel::is_plausible(const WordCode& token, std::string_view first_word) const {
  if (rules_.has(token.atoms[kAtomForm]) || vocabulary_.empty()) return true;
  const WordFacts whole = vocabulary_[token.atoms[kAtomForm]];
  const WordFacts first = vocabulary_[form_atom(first_word)];
  return whole[WordFacts::kCapitalization] < WordFacts::kName && first.bits != 0 &&
         first[WordFacts::kFrequency] + 1 >= whole[WordFacts::kFrequency];
}

bool MultiwordModel::expand(std::string_view token, std::string& words) const {
  std::string visible, inner;
  if (!apply_rules(without_invisibles(token, visible), words)) return false;
  // Clitics stack, as in "shouldn't've", and each rule takes off one.
  for (size_t left = kMaxWordsInToken; left > 0; --left) {
    const std::string_view first = std::string_view(words).substr(0, words.find('\t'));
    if (!has_apostrophe(first) || !apply_rules(first, inner)) break;
    words.replace(0, first.size(), inner);
  }
  return true;
}

bool MultiwordModel::apply_rules(std::string_view token, std::string& words) const {
  WordCode code;
  encode_form(token, code.atoms);
  const Edit* edit = rules_.apply(multiword_keys(code), token, words);
  if (!edit || edit->append.find('\t') == edit->append.npos) return false;
  const std::vector<std::string_view> parts = split(words, "\t");
  const auto padded = [](std::string_view part) { return trim(part) != part; };
  if (parts.size() < 2 || parts.size() > kMaxWordsInToken ||
      std::any_of(parts.begin(), parts.end(), padded) || token.find_first_of("@:") != token.npos) {
    return false;
  }
  const bool marked = has_apostrophe(edit->strip) || edit->strip.find('-') != token.npos;
  if (!marked && !is_plausible(code, parts[0])) return false;
  // Words that spell the token keep its very letters; others take its capital.
  std::string spelt, sliced, rewritten;
  size_t at = 0;
  for (const std::string_view part : parts) {
    const size_t start = at;
    for (size_t left = count_chars(part); left > 0 && at < token.size(); --left)
      next_char(token, at);
    spelt += part;
    sliced.append("\t").append(token.substr(start, at - start));
    rewritten.append("\t").append(part);
  }
  const bool capital = next_char(token, at = 0).kind == CharClass::kUpper;
  words = to_lower(spelt) == to_lower(token) ? sliced.substr(1)
          : capital                          ? capitalised(rewritten.substr(1))
                                             : rewritten.substr(1);
  return true;
}

}  // namespace pydfs
