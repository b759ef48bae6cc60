#include "train/text/clitic_hosts.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "text/unicode.h"
#include "tokenize/clitics.h"

namespace pydfs {
namespace {

constexpr size_t kHostsOfEnding = 12;  // So many make an unknown word with their ending a host too.
constexpr size_t kUsesInsideSentences = 3;

bool is_verb_tag(std::string_view upos) { return upos == "VERB" || upos == "AUX"; }

class HostTable {
 public:
  HostTable(const WordCounts& counts, const Lexicon& lexicon)
      : counts_(counts), clitics_(counts.rules().arrays.text("multiwords.clitics")) {
    for (const auto& [form, lemma, upos] : lexicon) {
      if (is_verb_tag(upos)) verb_uses_[lemma] += counts.uses(form);
    }
    const TokenizerRules& rules = counts.rules();
    for (const auto& [form, lemma, upos] : lexicon) {
      // Verbs that the text never uses are left out, which keeps the table small.
      if (!is_verb_tag(upos) || verb_uses_[lemma] == 0) continue;
      add_hosts(form, lemma, rules.hosts, CliticModel::kHost, false);
      // An imperative may be missing from news, but it is among the shortest forms of its verb.
      if (counts.uses(form) == 0 && count_chars(form) > count_chars(lemma)) continue;
      add_hosts(form, lemma, rules.common_hosts, CliticModel::kHost, true);
      add_hosts(form, lemma, rules.accented_hosts, CliticModel::kAccentedHost, true);
    }
    for (const auto& [spelling, host] : hosts_) {
      if (!host.is_imperative) ++endings_[CliticModel::ending_of(spelling)];
    }
    endings_.erase("");
  }

  void keep_whole(const std::string& token) {
    std::string verb;
    if (split(token, verb)) whole_.insert(token);
  }

  // Whether a word of the lexicon is one of its own, and not a verb with its clitics.
  bool is_own_word(const std::string& form, const std::string& lemma, std::string_view upos) {
    std::string verb, bare_lemma;
    const CliticRule* rule = split(form, verb);
    if (!rule) return false;
    const auto host = hosts_.find(verb);
    const bool is_known = host != hosts_.end();
    // An imperative that is used this often also opens a sentence.
    if (is_known && host->second.is_imperative && !rule->has_hyphen() &&
        counts_.uses(form) >= kUsesInsideSentences && counts_.first_uses(form) == 0)
      return true;
    if (is_known && host->second.lemmas.count(lemma)) {
      const std::vector<std::string>& inflections = counts_.rules().inflections;
      return std::any_of(inflections.begin(), inflections.end(),
                         [&](const std::string& ending) { return ends_with(form, ending); });
    }
    if (!is_verb_tag(upos)) return true;
    // A reflexive verb may have its pronoun in its lemma too.
    if (rule->has_hyphen() || split(lemma, bare_lemma)) return false;
    // "verse" is far more often ver and se than a form of the rare versar.
    return !is_known || host->second.is_imperative || verb_uses_[lemma] >= 2 * counts_.uses(form);
  }

  std::vector<int32_t> build() const {
    std::map<std::string, uint32_t> kinds;
    for (const auto& [spelling, host] : hosts_) kinds[spelling] = host.kinds;
    for (const auto& [ending, count] : endings_) {
      if (count >= kHostsOfEnding) kinds[ending] = CliticModel::kHost;
    }
    for (const std::string& token : whole_) kinds[token] |= CliticModel::kWhole;
    CompactTable::Entries entries;
    for (const auto& [word, kind] : kinds) entries.push_back(CliticModel::entry(word, kind));
    return CompactTable::build(entries);
  }

 private:
  struct Host {
    uint32_t kinds = 0;
    bool is_imperative = true;  // whether it comes from the short forms alone
    std::set<std::string_view> lemmas;
  };

  // Adds the form as it is spelled before a clitic, once for each of the endings that it has.
  void add_hosts(std::string_view form, std::string_view lemma,
                 const TokenizerRules::Spellings& spellings, uint32_t kind, bool is_imperative) {
    for (const auto& [ending, spelling] : spellings) {
      if (!ends_with(form, ending)) continue;
      Host& host = hosts_[std::string(form.substr(0, form.size() - ending.size())) + spelling];
      host.kinds |= kind;
      host.is_imperative &= is_imperative;
      host.lemmas.insert(lemma);
    }
  }

  // The rule by which the model could split a token that is not kept whole.
  const CliticRule* split(std::string_view token, std::string& verb) const {
    return clitics_.find(
        token, verb, [&](const CliticRule& rule, std::string_view host, bool lost_accent) {
          const auto found = hosts_.find(host);
          if (found != hosts_.end() && (lost_accent || found->second.kinds & CliticModel::kHost))
            return true;
          const auto ending = endings_.find(CliticModel::ending_of(host));
          return rule.has_hyphen() ||
                 (ending != endings_.end() && ending->second >= kHostsOfEnding);
        });
  }

  const WordCounts& counts_;
  CliticRules clitics_;
  std::unordered_map<std::string_view, size_t> verb_uses_;  // by lemma
  std::map<std::string, Host, std::less<>> hosts_;
  std::map<std::string, size_t> endings_;
  std::set<std::string> whole_;
};

}  // namespace

std::vector<int32_t> find_clitic_hosts(const WordCounts& counts, const Lexicon& lexicon,
                                       const std::set<std::string>& whole_tokens) {
  HostTable table(counts, lexicon);
  for (const std::string& token : whole_tokens) table.keep_whole(token);
  for (const auto& [form, lemma, upos] : lexicon) {
    if (table.is_own_word(form, lemma, upos)) table.keep_whole(form);
  }
  return table.build();
}

}  // namespace pydfs
