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
    : normalizer_(archive),
      rules_(archive, "multiwords"),
      clitics_(archive),
      vocabulary_(archive),
      ambiguous_(archive.text("multiwords.doubtful")) {
  if (archive.has("proclitics.chains")) proclitics_.emplace(archive);
}

size_t MultiwordModel::find_proclitics(std::string_view token) const {
  if (!proclitics_) return 0;
  std::string scratch;
  return proclitics_->choose(to_lower(normalizer_.apply(token, scratch)));
}

// A rule for an ending fits "hacerlo", and also "Carlos", but no verb is left of that.
// An empty vocabulary gives no evidence against a rule, and a language's own clitics replace it.
bool MultiwordModel::is_plausible(const WordCode& token, std::string_view first_word) const {
  if (rules_.has(token.atoms[kAtomForm]) || vocabulary_.empty()) return true;
  if (!clitics_.rules().empty()) return false;
  const WordFacts whole = vocabulary_[token.atoms[kAtomForm]];
  const WordFacts first = vocabulary_[form_atom(first_word)];
  return whole[WordFacts::kCapitalization] < WordFacts::kName && first.bits != 0 &&
         first[WordFacts::kFrequency] + 1 >= whole[WordFacts::kFrequency];
}

bool MultiwordModel::expand(std::string_view token, size_t proclitics, std::string& words) const {
  std::string visible, inner;
  if (!apply_rules(without_invisibles(token, visible), proclitics, words)) return false;
  // Clitics stack, as in "shouldn't've", and each rule takes off one.
  for (size_t left = kMaxWordsInToken; left > 0; --left) {
    const std::string_view first = std::string_view(words).substr(0, words.find('\t'));
    if (!has_apostrophe(first) || !apply_rules(first, 0, inner)) break;
    words.replace(0, first.size(), inner);
  }
  return true;
}

// What the treebank says of this very token comes first, then the language's clitics, and then what
// the treebank says of its ending.
bool MultiwordModel::split_normal_form(std::string_view normal, std::string& words) const {
  WordCode code;
  encode_form(normal, code.atoms);
  if (!clitics_.rules().empty() && !rules_.has(code.atoms[kAtomForm])) {
    if (const CliticRule* rule = clitics_.split(normal, words)) {
      for (const std::string_view pronoun : split(rule->pronouns, " ")) (words += '\t') += pronoun;
      return !rule->makes_tokens();
    }
  }
  const Edit* edit = rules_.apply(multiword_keys(code), normal, words);
  if (!edit || edit->append.find('\t') == edit->append.npos) return false;
  const bool marked = has_apostrophe(edit->strip) || edit->strip.find('-') != normal.npos;
  return marked || is_plausible(code, std::string_view(words).substr(0, words.find('\t')));
}

bool MultiwordModel::apply_rules(std::string_view token, size_t proclitics,
                                 std::string& words) const {
  std::string scratch;
  const std::string_view normal = normalizer_.apply(token, scratch);
  if (proclitics > 0) {
    const ProcliticModel::Chain& chain = proclitics_->chain(proclitics);
    const std::string_view front = normalizer_.written_prefix(normal, count_chars(chain.written));
    const std::string_view host = normal.substr(front.size());
    if (front.empty() || host.empty()) return false;
    if (!split_normal_form(host, words)) words = host;
    words.insert(0, std::string(chain.words) + '\t');
  } else if (!split_normal_form(normal, words)) {
    return false;
  }
  const std::vector<std::string_view> parts = split(words, "\t");
  const auto padded = [](std::string_view part) { return trim(part) != part; };
  if (parts.size() < 2 || parts.size() > kMaxWordsInToken ||
      std::any_of(parts.begin(), parts.end(), padded) || token.find_first_of("@:") != token.npos) {
    return false;
  }
  // Words that spell the token keep its very letters; others take its capital.
  std::string spelt, sliced, rewritten;
  size_t start = 0;
  for (const std::string_view part : parts) {
    spelt += part;
    const size_t end = normalizer_.written_prefix(token, count_chars(spelt)).size();
    if (end > start) sliced.append("\t").append(token.substr(start, end - start));
    start = end > start ? end : token.npos;
    rewritten.append("\t").append(part);
  }
  if (ends_with(token, "’") && ends_with(rewritten, "'"))
    rewritten.replace(rewritten.size() - 1, 1, "’");
  size_t second = 0;
  const bool capital = next_char(token, second).kind == CharClass::kUpper;
  words = start == token.size() && to_lower(spelt) == to_lower(normal) ? sliced.substr(1)
          : capital ? capitalised(rewritten.substr(1))
                    : rewritten.substr(1);
  return true;
}

}  // namespace pydfs
