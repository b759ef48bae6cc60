#include "train/text/dictionary_trainer.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "morphology/dictionary.h"
#include "morphology/edit_rules.h"
#include "train/common/tables.h"
#include "train/text/ending_learner.h"

namespace pydfs {
namespace {

// Each takes four bytes, and a few more if no other word shares its rule.
constexpr size_t kMaxDictionaryExceptions = 60'000;
// Known lemmas choose among the rules, so short endings are enough.
constexpr EndingLearner::Limits kDictionaryLimits{12, 16, 3};

struct ListedForm {
  std::string form;
  uint32_t kind;
  std::string lemma;

  auto word() const { return std::tie(form, kind); }
  auto all() const { return std::tie(form, kind, lemma); }
};

std::string rule_between(std::string_view form, std::string_view lemma) {
  return rewriting_between(form, lemma, RewriteRule::kMaxLetters).value_or("");
}

// A rough count, from the vocabulary's classes of frequency.
double uses_of(const Vocabulary& words, std::string_view form) {
  constexpr double kUses[] = {0, 1, 2, 7, 20, 60, 600, 6000};
  return kUses[words[form_atom(form)][WordFacts::kFrequency]];
}

class DictionaryTrainer {
 public:
  DictionaryTrainer(const Lexicon& lexicon, const Vocabulary& words, std::vector<WordType>& types,
                    LemmaSets& lemmas)
      : words_(words), types_(types), lemmas_(lemmas) {
    for (const auto& [form, lemma, upos] : lexicon) {
      if (form.empty() || lemma.empty()) continue;
      listed_.push_back({to_lower(form), Dictionary::word_class(hash_text(upos)), to_lower(lemma)});
    }
    sort_entries();
  }

  Archive train() {
    follow_conventions();
    for (const ListedForm& entry : listed_) lemmas_[entry.kind].insert(entry.lemma);
    correct_treebank();
    correct_verbs();
    count_lemmas();
    learn_rules();
    Archive archive;
    archive.put("dictionary.lemmas", CompactTable::build(lemma_entries()));
    archive.put("dictionary.exceptions", CompactTable::build({}));
    rules_.store("dictionary", archive);
    archive.put("dictionary.exceptions", CompactTable::build(exceptions(Dictionary(archive))));
    rules_.store("dictionary", archive);
    return archive;
  }

 private:
  static uint32_t kind_of(const WordType& type) { return Dictionary::word_class(type.tag.upos); }

  void sort_entries() {
    std::sort(listed_.begin(), listed_.end(), [](auto& a, auto& b) { return a.all() < b.all(); });
    const auto is_same = [](auto& a, auto& b) { return a.all() == b.all(); };
    listed_.erase(std::unique(listed_.begin(), listed_.end(), is_same), listed_.end());
  }

  Span<const ListedForm> entries_for(const std::string& form, uint32_t kind) const {
    const auto [first, end] =
        std::equal_range(listed_.begin(), listed_.end(), ListedForm{form, kind, {}},
                         [](auto& a, auto& b) { return a.word() < b.word(); });
    return {listed_.data() + (first - listed_.begin()), static_cast<size_t>(end - first)};
  }

  static bool has_lemma(Span<const ListedForm> entries, std::string_view lemma) {
    return std::any_of(entries.begin(), entries.end(),
                       [&](auto& one) { return one.lemma == lemma; });
  }

  bool is_listed_lemma(const std::string& lemma, uint32_t kind) const {
    const auto found = lemmas_.find(kind);
    return found != lemmas_.end() && found->second.count(lemma) != 0;
  }

  // Where the treebank mostly has another rule than the lexicon, as when it keeps a feminine noun
  // apart from the masculine, all the lexicon's words with that rule follow it.
  void follow_conventions() {
    constexpr size_t kMinTypes = 3;
    std::map<std::pair<uint32_t, std::string>, std::map<std::string, size_t>> votes;
    std::set<std::tuple<std::string_view, uint32_t, std::string_view>> seen;
    for (const WordType& type : types_) {
      const auto entries = entries_for(type.lower_form, kind_of(type));
      if (!seen.insert({type.lower_form, kind_of(type), type.lower_lemma}).second) continue;
      const bool agrees = has_lemma(entries, type.lower_lemma);
      for (const ListedForm& entry : entries) {
        if (agrees && entry.lemma != type.lower_lemma) continue;
        ++votes[{entry.kind, rule_between(entry.form, entry.lemma)}]
               [rule_between(entry.form, type.lower_lemma)];
      }
    }
    std::map<std::pair<uint32_t, std::string>, std::string> replacements;
    for (auto& [listed, counts] : votes) {
      const std::string best = most_frequent_first(counts)[0];
      if (!best.empty() && !listed.second.empty() && counts[best] >= kMinTypes &&
          counts[best] > 2 * counts[listed.second])
        replacements[listed] = best;
    }
    if (replacements.empty()) return;
    std::string scratch;
    for (ListedForm& entry : listed_) {
      const auto found = replacements.find({entry.kind, rule_between(entry.form, entry.lemma)});
      if (found == replacements.end()) continue;
      const std::string_view lemma = RewriteRule::read(found->second).apply(entry.form, scratch);
      if (!lemma.empty()) entry.lemma = lemma;
    }
    sort_entries();
  }

  const std::string& commonest_lemma(Span<const ListedForm> entries) const {
    const auto is_rarer = [&](const ListedForm& a, const ListedForm& b) {
      return uses_of(words_, a.lemma) < uses_of(words_, b.lemma);
    };
    return std::max_element(entries.begin(), entries.end(), is_rarer)->lemma;
  }

  // Many treebanks' lemmas came from a program. A rare one that is no word gives way to the
  // lexicon's.
  void correct_treebank() {
    constexpr size_t kMaxErrors = 2, kMaxVerbErrors = 10;
    for (const WordType& type : types_) counts_[{kind_of(type), type.lower_lemma}] += type.count;
    for (WordType& type : types_) {
      const auto entries = entries_for(type.lower_form, kind_of(type));
      const bool is_verb = Dictionary::is_verb(type.tag.upos);
      if (entries.empty() ||
          counts_[{kind_of(type), type.lower_lemma}] > (is_verb ? kMaxVerbErrors : kMaxErrors) ||
          is_listed_lemma(type.lower_lemma, kind_of(type)) || type.marked_lemma != type.lower_lemma)
        continue;
      const std::string& listed = commonest_lemma(entries);
      // A lexicon may lack the lemma of a form that it has for another reason.
      const bool may_be_right = (entries.size() > 1 && !is_verb) || listed == type.lower_form;
      if (may_be_right && uses_of(words_, type.lower_lemma) > 0) continue;
      replace_lemma(type, listed);
    }
  }

  static void replace_lemma(WordType& type, const std::string& lemma) {
    const bool has_capital = type.lemma != type.lower_lemma;
    type.lower_lemma = type.marked_lemma = lemma;
    type.lemma = has_capital ? capitalised(lemma) : lemma;
  }

  // A verb's lemma may be a word and still be wrong. It gives way if no verb of the lexicon
  // inflects like that, and no other word of the treebank confuses the two verbs.
  void correct_verbs() {
    std::unordered_set<std::string> known_rules;
    for (const ListedForm& entry : listed_) {
      if (Dictionary::is_verb(entry.kind))
        known_rules.insert(rule_between(entry.form, entry.lemma));
    }
    std::map<std::pair<std::string, std::string>, std::vector<WordType*>> confusions;
    for (WordType& type : types_) {
      const auto entries = entries_for(type.lower_form, kind_of(type));
      if (Dictionary::is_verb(type.tag.upos) && !entries.empty() &&
          !has_lemma(entries, type.lower_lemma) && type.marked_lemma == type.lower_lemma)
        confusions[{commonest_lemma(entries), type.lower_lemma}].push_back(&type);
    }
    for (const auto& [lemmas, types] : confusions) {
      WordType& type = *types[0];
      if (types.size() == 1 && type.count == 1 && lemmas.first != type.lower_form &&
          !known_rules.count(rule_between(type.lower_form, type.lower_lemma)))
        replace_lemma(type, lemmas.first);
    }
  }

  void count_lemmas() {
    counts_.clear();
    for (const WordType& type : types_) {
      if (lemmas_.count(kind_of(type))) counts_[{kind_of(type), type.lower_lemma}] += type.count;
    }
  }

  bool is_compound(const std::string& lemma, uint32_t kind) const {
    for (size_t at = 3; at + 4 <= lemma.size(); ++at) {
      if (is_continuation_byte(lemma[at]) || !is_listed_lemma(lemma.substr(at), kind)) continue;
      const std::string_view head(lemma.data(), at);
      if (ends_with(head, "-") || uses_of(words_, head) > 0 ||
          uses_of(words_, head.substr(0, previous_char(head, at))) > 0)
        return true;
    }
    return false;
  }

  // The treebank's rarest lemmas stand for the words that it lacks (Good and Turing).
  void add_coverage(CompactTable::Entries& entries) const {
    constexpr double kMinCompoundShare = 0.06;
    struct Counts {
      double rare = 0, missing = 0, compounds = 0;
    };
    std::map<uint32_t, Counts> by_class;
    // A word is not missing just because the treebank gives it another lemma.
    std::set<std::pair<uint32_t, std::string>> with_listed_forms;
    for (const WordType& type : types_) {
      if (!entries_for(type.lower_form, kind_of(type)).empty())
        with_listed_forms.insert({kind_of(type), type.lower_lemma});
    }
    for (const auto& [key, count] : counts_) {
      const auto& [kind, lemma] = key;
      if (count > 1) continue;
      const bool missing = !is_listed_lemma(lemma, kind) && !with_listed_forms.count(key);
      Counts& counts = by_class[kind];
      ++counts.rare, counts.missing += missing;
      counts.compounds += missing && is_compound(lemma, kind);
    }
    for (const auto& [kind, counts] : by_class) {
      const bool compounds = counts.compounds >= kMinCompoundShare * (counts.rare + 50);
      const double missing =
          (counts.missing - (compounds ? counts.compounds : 0) + 1) / (counts.rare + 2);
      // A tagger is too sure that a foreign or mistyped word with a verb's ending is a verb, and
      // the lemma that it then gets is no word. Whole paradigms leave few real verbs out.
      const auto lead = listed_lead_.find(kind);
      const bool is_strict =
          Dictionary::is_verb(kind) && lead != listed_lead_.end() && lead->second > 0;
      const double cost =
          std::ceil(-(is_strict ? 2 : 1) * std::log(missing) * EndingRules::kCostUnit);
      entries.push_back(
          Dictionary::entry(Dictionary::coverage_key(kind), static_cast<uint32_t>(cost)));
      if (compounds) entries.push_back(Dictionary::entry(Dictionary::compounding_key(kind), 1));
    }
  }

  CompactTable::Entries lemma_entries() const {
    std::unordered_map<uint32_t, double> uses;
    const auto count = [&](std::string_view lemma, uint32_t kind, double times) {
      uses[Dictionary::lemma_key(lemma, kind)] += times;
    };
    for (size_t at = 0; at < listed_.size(); ++at) {
      const ListedForm& entry = listed_[at];
      // A form of several lemmas may owe its frequency to any of them.
      const bool is_shared = (at > 0 && listed_[at - 1].form == entry.form) ||
                             (at + 1 < listed_.size() && listed_[at + 1].form == entry.form);
      const double times = uses_of(words_, entry.form);
      count(entry.lemma, entry.kind, is_shared ? std::min(times / 4, 2.0) : times);
    }
    CompactTable::Entries entries;
    add_coverage(entries);
    for (const auto& [kind, lead] : listed_lead_) {
      if (lead > 0) entries.push_back(Dictionary::entry(Dictionary::paradigms_key(kind), 1));
    }
    for (const auto& [key, times] : counts_) count(key.second, key.first, 4.0 * times);
    std::vector<std::pair<double, uint32_t>> ranked;
    for (const auto& [key, times] : uses) ranked.emplace_back(-times, key);
    std::sort(ranked.begin(), ranked.end());
    for (const auto& [times, key] : ranked)
      entries.push_back(Dictionary::entry(key, 1 + static_cast<uint32_t>(std::log2(1 - times))));
    return entries;
  }

  // A form is always tried as its own lemma, so only the changes are learned.
  void learn_rules() {
    for (const auto& entry : lemmas_) rules_.add("", "", {entry.first});
    for (const ListedForm& entry : listed_) {
      if (entry.form != entry.lemma) rules_.add(entry.form, entry.lemma, {entry.kind});
    }
    std::set<std::tuple<std::string_view, uint32_t, std::string_view>> seen;
    for (const WordType& type : types_) {
      const uint32_t kind = kind_of(type);
      if (!lemmas_.count(kind) || type.lower_form == type.lower_lemma ||
          !seen.insert({type.lower_form, kind, type.lower_lemma}).second)
        continue;
      const bool is_listed = has_lemma(entries_for(type.lower_form, kind), type.lower_lemma);
      if (!is_listed) rules_.add(type.lower_form, type.lower_lemma, {kind});
      if (is_listed_lemma(type.lower_lemma, kind)) listed_lead_[kind] += is_listed ? 1 : -1;
    }
    rules_.learn();
  }

  // A lexicon such as WordNet lists only irregular forms, so "glasses" may be listed as a word and
  // still be a plural. Any other entry rules out the lemmas that it leaves out.
  bool needs_exception(Span<const ListedForm> entries, const LemmaCandidates& found,
                       const Dictionary& dictionary, double uses) const {
    constexpr int kFarCommoner = 5;
    int weight = 0;
    for (const ListedForm& entry : entries) {
      if (!found.has(entry.lemma)) return true;
      weight = std::max(weight, dictionary.weight(entry.lemma, entry.kind));
    }
    const bool is_only_lemma = entries.size() == 1 && entries[0].lemma == entries[0].form;
    if (!dictionary.has_paradigms(entries[0].kind))
      return !is_only_lemma && found.size > entries.size();
    // So short a form as Spanish "sé" fits the rules of other words by chance.
    const bool is_short = count_chars(entries[0].form) <= 2;
    return std::any_of(found.begin(), found.end(), [&](const LemmaCandidates::Candidate& one) {
      // Some lexicons give each form only one lemma, and may miss a far commoner one.
      return !has_lemma(entries, one.lemma) && (is_short || one.weight < weight + kFarCommoner) &&
             (uses > 0 || one.weight >= weight);
    });
  }

  CompactTable::Entries exceptions(const Dictionary& dictionary) {
    struct Exception {
      double worth;
      const ListedForm* word;
      std::vector<std::pair<int, std::string>> lemmas;
    };
    std::vector<Exception> needed;
    LemmaCandidates found;
    for (size_t first = 0, end = 0; first < listed_.size(); first = end) {
      const ListedForm& word = listed_[first];
      while (end < listed_.size() && listed_[end].word() == word.word()) ++end;
      const Span<const ListedForm> entries(&word, end - first);
      const double uses = uses_of(words_, word.form);
      dictionary.find(word.form, word.kind, found);
      if (!needs_exception(entries, found, dictionary, uses)) continue;
      std::vector<std::pair<int, std::string>> lemmas;
      for (const ListedForm& entry : entries)
        lemmas.emplace_back(-dictionary.weight(entry.lemma, entry.kind), entry.lemma);
      std::sort(lemmas.begin(), lemmas.end());
      // A form that the treebank has as a lemma may stay one.
      if (counts_.count({word.kind, word.form}) && !has_lemma(entries, word.form))
        lemmas.emplace_back(0, word.form);
      lemmas.resize(std::min(lemmas.size(), LemmaCandidates::kMost));
      needed.push_back({4 * uses - lemmas[0].first, &word, std::move(lemmas)});
    }
    std::stable_sort(needed.begin(), needed.end(),
                     [](auto& a, auto& b) { return a.worth > b.worth; });
    needed.resize(std::min(needed.size(), kMaxDictionaryExceptions));
    CompactTable::Entries entries;
    for (const auto& [worth, word, lemmas] : needed) {
      uint32_t number = 0;
      for (const auto& lemma : lemmas) {
        const std::string rule = rule_between(word->form, lemma.second);
        const uint32_t value = rule.empty() ? 0 : rules_.number_of(rule) + 1;
        if (value == 0 || value >> Dictionary::kValueBits) continue;
        entries.push_back(Dictionary::entry(
            Dictionary::exception_key(form_atom(word->form), word->kind, number++), value));
      }
    }
    return entries;
  }

  const Vocabulary& words_;
  std::vector<WordType>& types_;
  LemmaSets& lemmas_;
  std::vector<ListedForm> listed_;                             // sorted
  std::map<std::pair<uint32_t, std::string>, size_t> counts_;  // of the treebank's lemmas
  std::map<uint32_t, int> listed_lead_;  // of the treebank's inflected forms over those not listed
  EndingLearner rules_{kDictionaryLimits};
};

}  // namespace

Archive train_dictionary(const Lexicon& lexicon, const Vocabulary& words,
                         std::vector<WordType>& types, LemmaSets& lemmas) {
  return DictionaryTrainer(lexicon, words, types, lemmas).train();
}

}  // namespace pydfs
