// Pronouns that are written onto the end of a verb, as in "llamarte" and "Asseyez-vous".
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/strings.h"
#include "morphology/word_facts.h"

namespace pydfs {

// A token that ends in `ending` may be a verb, with `restored` in that ending's place, and then the
// `pronouns`, which have spaces between them.
struct CliticRule {
  std::string_view ending, restored, pronouns;

  // Such pronouns keep their hyphen, and are tokens and not just words.
  bool makes_tokens() const { return pronouns[0] == '-'; }
  bool has_hyphen() const { return ending.find('-') != ending.npos; }
};

class CliticRules {
 public:
  // Each line has a rule's three fields, with tabs between. Throws ModelError.
  explicit CliticRules(std::string_view lines);

  bool empty() const { return rules_.empty(); }
  bool has_hyphens() const { return has_hyphens_; }

  // Offers each rule that fits a lower-case token, longest first, with the verb that it would
  // leave. Returns the first rule for which `accept(rule, verb, lost_accent)` is true, or else
  // null.
  template <class Accept>
  const CliticRule* find(std::string_view token, std::string& verb, Accept accept) const {
    if (token.size() <= kMinStemBytes) return nullptr;
    const size_t bucket = bucket_of(token);
    for (size_t at = starts_[bucket]; at < starts_[bucket + 1]; ++at) {
      const CliticRule& rule = rules_[at];
      if (token.size() + rule.restored.size() < rule.ending.size() + kMinStemBytes ||
          token.size() == rule.ending.size() || !ends_with(token, rule.ending))
        continue;
      verb.assign(token, 0, token.size() - rule.ending.size()).append(rule.restored);
      if (accept(rule, verb, false)) return &rule;
      if (!rule.has_hyphen() && drop_acute_accent(verb) && accept(rule, verb, true)) return &rule;
    }
    return nullptr;
  }

 private:
  static constexpr size_t kBuckets = 256, kMinStemBytes = 1;
  static size_t bucket_of(std::string_view text) {
    return (static_cast<uint8_t>(text.back()) * 31u + static_cast<uint8_t>(text.end()[-2])) %
           kBuckets;
  }
  // A pronoun adds a syllable, so the verb may have gained an accent to keep its stress.
  static bool drop_acute_accent(std::string& verb);

  std::vector<CliticRule> rules_;  // by bucket
  std::array<uint32_t, kBuckets + 1> starts_{};
  bool has_hyphens_ = false;
};

class CliticModel {
 public:
  // What the table of hosts says of a word: it is a verb form that takes pronouns; or one that
  // gains an accent when it does; or it only looks like a verb with pronouns, as "tomate" does.
  enum Kind : uint32_t { kHost = 1, kAccentedHost = 2, kWhole = 4 };

  // Throws ModelError.
  explicit CliticModel(const Archive& archive);

  // The key and value of a word in that table. The rest of the value is a second check.
  static std::pair<uint32_t, uint32_t> entry(std::string_view lower, uint32_t kinds);

  // What stands in that table for all long hosts that end as this one does; empty if it is short.
  static std::string ending_of(std::string_view host);

  const CliticRules& rules() const { return rules_; }
  // Sets `verb` and returns the rule that splits the token, or returns null. The token must be in
  // its normal form.
  const CliticRule* split(std::string_view token, std::string& verb) const;

 private:
  bool is(Kind kind, std::string_view lower) const;

  CliticRules rules_;
  Vocabulary vocabulary_;
  std::optional<CompactTable> hosts_;
};

}  // namespace pydfs
