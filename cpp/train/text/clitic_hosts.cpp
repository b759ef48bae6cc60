#include "train/text/clitic_hosts.h"

#include <algorithm>
#include <unordered_map>

#include "text/unicode.h"
#include "tokenize/clitics.h"

namespace pydfs {
namespace {

bool is_verb_tag(std::string_view upos) { return upos == "VERB" || upos == "AUX"; }

// Adds the form as it is spelled before a clitic, once for each of the endings that it has.
template <class Add>
void add_spellings(std::string_view form, const std::map<std::string, std::string>& endings,
                   Add add) {
  for (const auto& [ending, spelling] : endings) {
    if (ends_with(form, ending))
      add(std::string(form.substr(0, form.size() - ending.size())) + spelling);
  }
}

}  // namespace

std::vector<int32_t> find_clitic_hosts(const TokenizerRules& rules, const Lexicon& lexicon,
                                       const std::set<std::string>& whole_tokens,
                                       const std::function<size_t(std::string_view)>& uses) {
  std::unordered_map<std::string_view, size_t> verb_uses;
  for (const auto& [form, lemma, upos] : lexicon) {
    if (is_verb_tag(upos)) verb_uses[lemma] += uses(form);
  }

  // Verbs that the text never uses are left out, which keeps the table small.
  std::map<std::string, std::set<std::string_view>, std::less<>> lemmas_of_host;
  for (const auto& entry : lexicon) {
    const std::string &form = std::get<0>(entry), &lemma = std::get<1>(entry);
    if (!is_verb_tag(std::get<2>(entry)) || verb_uses[lemma] == 0) continue;
    const auto add = [&](const std::string& host) { lemmas_of_host[host].insert(lemma); };
    add_spellings(form, rules.hosts, add);
    // An imperative may be missing from news, but it is among the shortest forms of its verb.
    if (uses(form) > 0 || count_chars(form) <= count_chars(lemma))
      add_spellings(form, rules.common_hosts, add);
  }
  std::map<std::string, uint32_t> kinds;
  for (const auto& entry : lemmas_of_host) kinds[entry.first] = CliticModel::kHost;

  const CliticRules clitics(rules.arrays.text("multiwords.clitics"));
  std::string verb;
  const auto would_split = [&](std::string_view token) {
    return clitics.find(token, verb, [&](const CliticRule& rule, std::string_view host) {
      return rule.has_hyphen() || lemmas_of_host.count(host) != 0;
    });
  };
  for (const std::string& token : whole_tokens) {
    if (would_split(token)) kinds[token] |= CliticModel::kWhole;
  }
  // A lexicon may list a verb with its clitics as one of that verb's forms.
  for (const auto& entry : lexicon) {
    const std::string &form = std::get<0>(entry), &lemma = std::get<1>(entry);
    const CliticRule* rule = would_split(form);
    if (!rule) continue;
    const auto host = lemmas_of_host.find(verb);
    const bool is_same_verb = host != lemmas_of_host.end() && host->second.count(lemma) != 0;
    const bool is_inflected =
        std::any_of(rules.inflections.begin(), rules.inflections.end(),
                    [&](const auto& ending) { return ends_with(form, ending); });
    // "verse" is far more often ver and se than a form of the rare versar.
    const bool is_other_word = !is_verb_tag(std::get<2>(entry)) ||
                               (!rule->has_hyphen() && verb_uses[lemma] >= 2 * uses(form));
    if (is_same_verb ? is_inflected : is_other_word) kinds[form] |= CliticModel::kWhole;
  }
  CompactTable::Entries entries;
  for (const auto& [word, kind] : kinds) entries.push_back(CliticModel::entry(word, kind));
  return CompactTable::build(entries);
}

}  // namespace pydfs
