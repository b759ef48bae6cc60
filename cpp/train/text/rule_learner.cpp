#include "train/text/rule_learner.h"

#include <algorithm>

#include "text/unicode.h"
#include "train/common/string_index.h"
#include "train/common/tables.h"

namespace pydfs {
namespace {

bool has_digit(std::string_view text) { return text.find_first_of("0123456789") != text.npos; }

}  // namespace

void RuleLearner::add(const RuleKeys& keys, std::string_view form, std::string_view wanted,
                      size_t count) {
  const std::string edit = Edit::between(form, wanted);
  // Keys do not tell digits apart, so a rule must leave them alone.
  if (has_digit(edit) || edit.find('\r') != edit.npos) return;
  cases_.push_back({keys, std::string(form), edit, count});
}

// From general to exact, with a rule only where those before it would do otherwise.
void RuleLearner::store(const std::string& name, Archive& archive) const {
  const bool any_change =
      std::any_of(cases_.begin(), cases_.end(), [](const Case& c) { return c.edit != "k\n\n"; });
  StringIndex edits;
  std::map<uint32_t, int32_t> rules;
  std::vector<std::string_view> outcomes(cases_.size(), "k\n\n");
  std::string scratch;
  for (size_t level = cases_.empty() || !any_change ? 0 : cases_[0].keys.size; level-- > 0;) {
    const bool whole = level < cases_[0].keys.whole;
    std::map<uint32_t, std::map<std::string_view, size_t>> votes;
    for (const Case& one : cases_) {
      // An edit that rewrites most of its word says nothing about others.
      const bool own = !whole && 2 * one.edit.find('\n') > one.form.size() + 5;
      if (!own && (whole || count_chars(one.form) > 3))
        votes[one.keys.keys[level]][one.edit] += whole ? one.count : 1;
    }
    for (size_t at = 0; at < cases_.size(); ++at) {
      const uint32_t key = cases_[at].keys.keys[level];
      if (!votes.count(key)) continue;
      const std::string_view best = most_frequent_first(votes[key])[0];
      const size_t support = votes[key][best];
      std::string_view lines = best;
      if ((!whole && support < 2) || !Edit::read(lines).apply(cases_[at].form, scratch)) continue;
      // A token that is known to split says so, since others must pass a check.
      if (best != outcomes[at] || (whole && best != "k\n\n")) rules[key] = edits.add(best);
      outcomes[at] = best;
    }
  }
  std::string text;
  for (const std::string& edit : edits.all()) text += edit;
  archive.put(name + ".edits", std::move(text));
  archive.put(name + ".rules", HashTable::build(rules));
}

}  // namespace pydfs
