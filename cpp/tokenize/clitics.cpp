#include "tokenize/clitics.h"

#include <algorithm>

#include "morphology/edit_rules.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr uint32_t kKindMask =
    CliticModel::kHost | CliticModel::kAccentedHost | CliticModel::kWhole;
constexpr size_t kHostEndingBytes = 4, kMinGuessedHostBytes = 7;

}  // namespace

CliticRules::CliticRules(std::string_view lines) {
  check_model(find_invalid_utf8(lines) == lines.npos && lines.find('\r') == lines.npos,
              "its clitics cannot be read");
  for (std::string_view line : split(lines, "\n")) {
    const CliticRule rule{take_until(line, '\t'), take_until(line, '\t'), line};
    if (rule.ending.size() < 2 || line.empty() || trim(line) != line ||
        line.find('\t') != line.npos)
      check_model(false, "its clitics cannot be read");
    rules_.push_back(rule);
    ++starts_[bucket_of(rule.ending) + 1];
    has_hyphens_ |= rule.has_hyphen();
  }
  std::stable_sort(rules_.begin(), rules_.end(), [](const CliticRule& a, const CliticRule& b) {
    return std::pair(bucket_of(a.ending), b.ending.size()) <
           std::pair(bucket_of(b.ending), a.ending.size());
  });
  for (size_t bucket = 0; bucket < kBuckets; ++bucket) starts_[bucket + 1] += starts_[bucket];
}

bool CliticRules::drop_acute_accent(std::string& verb) {
  constexpr std::string_view kAccented = "áéíóú", kPlain = "aeiou";
  for (size_t vowel = 0; vowel < kPlain.size(); ++vowel) {
    const size_t at = verb.find(kAccented.substr(2 * vowel, 2));
    if (at == verb.npos) continue;
    verb.replace(at, 2, 1, kPlain[vowel]);
    return true;
  }
  return false;
}

CliticModel::CliticModel(const Archive& archive)
    : rules_(archive.has("multiwords.clitics") ? archive.text("multiwords.clitics") : ""),
      vocabulary_(archive) {
  if (!rules_.empty()) hosts_.emplace(archive, "multiwords.hosts");
}

std::pair<uint32_t, uint32_t> CliticModel::entry(std::string_view lower, uint32_t kinds) {
  const uint32_t check = hash_text(lower) >> (32 - CompactTable::kValueBits);
  return {form_atom(lower), (check & ~kKindMask) | kinds};
}

bool CliticModel::is(Kind kind, std::string_view lower) const {
  const auto [key, value] = entry(lower, kind);
  return (hosts_->find(key) & (~kKindMask | kind)) == value;
}

std::string CliticModel::ending_of(std::string_view host) {
  if (host.size() < kMinGuessedHostBytes ||
      is_continuation_byte(host[host.size() - kHostEndingBytes]))
    return {};
  return "-" + std::string(host.substr(host.size() - kHostEndingBytes));
}

const CliticRule* CliticModel::split(std::string_view token, std::string& verb) const {
  if (rules_.empty()) return nullptr;
  const std::string lower = to_lower(token);
  const CliticRule* found = rules_.find(
      lower, verb, [&](const CliticRule& rule, std::string_view host, bool lost_accent) {
        if (is(kHost, host) || (lost_accent && is(kAccentedHost, host))) return true;
        // A hyphen says so much that a word which the text never had may be a verb too.
        if (rule.has_hyphen()) {
          return host.find('-') == host.npos &&
                 vocabulary_[form_atom(host)][WordFacts::kFrequency] == WordFacts::kUnseen;
        }
        const std::string ending = ending_of(host);
        return !ending.empty() && is(kHost, ending);
      });
  if (!found || is(kWhole, lower)) return nullptr;
  size_t second = 0;
  const bool is_name =
      next_char(token, second).kind == CharClass::kUpper && !found->has_hyphen() &&
      vocabulary_[form_atom(lower)][WordFacts::kCapitalization] == WordFacts::kName;
  return is_name ? nullptr : found;
}

}  // namespace pydfs
