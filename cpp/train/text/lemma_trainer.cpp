#include <set>

#include "morphology/lemma_model.h"
#include "text/unicode.h"
#include "train/common/tables.h"
#include "train/text/ending_learner.h"
#include "train/text/text_trainers.h"

namespace pydfs {
namespace {

struct WordType {
  std::string form, lemma, lower_form, lower_lemma;
  TagCode tag;
  size_t count;
};

std::vector<WordType> count_types(const Sample& sample, const Normalizer& normalizer) {
  std::map<std::tuple<int, int, int>, size_t> counts;
  for (const int32_t sentence : sample.sentences()) {
    for (const auto& [form, lemma, tag] : sample.corpus().ids(sentence))
      ++counts[{form, lemma, tag}];
  }
  std::vector<WordType> types;
  for (const auto& [entry, count] : counts) {
    const auto [form_id, lemma_id, tag_id] = entry;
    const Analysis word = sample.corpus().analysis({form_id, lemma_id, tag_id});
    const std::string form = normalizer.normalized(word.form),
                      lemma = normalizer.normalized(word.lemma);
    if (form.empty() || lemma.empty()) continue;
    types.push_back({form, lemma, to_lower(form), to_lower(lemma), encode_tags(word), count});
  }
  return types;
}

// Lemmas that the guesser gets wrong, as edit rules.
class Exceptions {
 public:
  explicit Exceptions(const LemmaGuesser& guesser) : guesser_(guesser) {}

  void learn(const std::vector<WordType>& types) {
    std::map<uint32_t, std::map<std::string_view, size_t>> votes;
    for (const WordType& type : types) {
      const RuleKeys keys = keys_of(type.lower_form, type.tag);
      for (size_t at = 0; at < keys.size; ++at)
        votes[keys.keys[at]][type.lower_lemma] += type.count;
      if (keys.size == 1) continue;
      inflected_tags_[type.tag.upos][LemmaGuesser::full_tag_key(type.tag)].first = type.tag;
      ++inflected_tags_[type.tag.upos][LemmaGuesser::full_tag_key(type.tag)].second;
      in_treebank_.insert(keys.keys[1]);
    }
    const auto wanted = [&](uint32_t key) { return most_frequent_first(votes[key])[0]; };
    for (const WordType& type : types) {
      const RuleKeys keys = keys_of(type.lower_form, type.tag);
      if (keys.size == 1) continue;
      // The tagger may get a word's features wrong, so the coarse tag should do by itself.
      const std::string_view lemma = wanted(keys.keys[1]);
      if (guess(type.lower_form, type.tag) != lemma ||
          !is_guessed(type.lower_form, type.tag.upos, lemma, lemma))
        add(keys.keys[1], type.lower_form, lemma);
    }
    for (const WordType& type : types) {
      const RuleKeys keys = keys_of(type.lower_form, type.tag);
      const bool covered = keys.size > 1 && rules_.count(keys.keys[1]);
      const std::string_view found =
          covered ? wanted(keys.keys[1]) : guess(type.lower_form, type.tag);
      if (found != wanted(keys.keys[0])) add(keys.keys[0], type.lower_form, wanted(keys.keys[0]));
    }
  }

  // The treebank's lemmas take precedence over the lexicon's.
  void learn(const Lexicon& lexicon) {
    std::map<std::pair<std::string, uint32_t>, std::vector<std::string>> listed;
    std::string scratch;
    for (const auto& [form, lemma, upos] : lexicon) {
      const std::string lower = to_lower(as_seen(form, scratch));
      listed[{lower, hash_text(upos)}].push_back(to_lower(as_seen(lemma, scratch)));
    }
    for (const auto& [word, lemmas] : listed) {
      const auto& [form, upos] = word;
      const uint32_t key = keys_of(form, {upos}).keys[1];
      // "Glasses" may be listed as a word, and still be the plural of "glass".
      const auto rank = [&, &form = form](const std::string& lemma) {
        return std::pair(lemma != form, guesser_.words()[form_atom(lemma)][WordFacts::kFrequency]);
      };
      const std::string& best = *std::max_element(
          lemmas.begin(), lemmas.end(), [&](auto& a, auto& b) { return rank(a) < rank(b); });
      if (best == form || form.empty() || best.empty() || in_treebank_.count(key)) continue;
      if (!is_guessed(form, upos, best, form)) add(key, form, best);
    }
  }

  void store(Archive& archive) const {
    std::string text;
    for (const std::string& edit : edits_.all()) text += edit;
    archive.put("lemmas.edits", std::move(text));
    archive.put("lemmas.rules", HashTable::build(rules_));
  }

 private:
  RuleKeys keys_of(std::string_view form, const TagCode& tag) const {
    return LemmaModel::exception_keys(form_atom(form), tag, !guesser_.is_uninflected(tag));
  }

  const std::string& guess(std::string_view form, const TagCode& tag) {
    guesser_.guess(form, tag, guess_);
    return guess_;
  }

  // By the coarse tag, and by each of its usual inflected tags, unless one gives `harmless`.
  bool is_guessed(const std::string& form, uint32_t upos, std::string_view lemma,
                  std::string_view harmless) {
    constexpr size_t kUsualTypes = 5;
    for (const auto& entry : inflected_tags_[upos]) {
      const auto& [tag, types] = entry.second;
      if (types >= kUsualTypes && guess(form, tag) != lemma && guess_ != harmless) return false;
    }
    return guess(form, {upos}) == lemma;
  }

  void add(uint32_t key, std::string_view form, std::string_view lemma) {
    const std::string edit = Edit::between(form, lemma);
    // Keys do not tell digits apart, so a rule must leave them alone.
    if (edit.find_first_of("0123456789\r\t") == edit.npos) rules_[key] = edits_.add(edit);
  }

  const LemmaGuesser& guesser_;
  std::map<uint32_t, std::map<uint32_t, std::pair<TagCode, size_t>>> inflected_tags_;
  std::set<uint32_t> in_treebank_;
  std::map<uint32_t, int32_t> rules_;
  StringIndex edits_;
  std::string guess_;
};

// From general keys to exact ones, with a rule only where it gets more words right.
std::vector<int32_t> learn_casings(const std::vector<WordType>& types, const Vocabulary& words) {
  struct Case {
    std::array<uint32_t, 4> keys;
    std::array<bool, LemmaModel::kCasings> right;
    size_t count;
    int outcome;
  };
  std::vector<Case> cases;
  for (const WordType& type : types) {
    WordCode code;
    encode_form(type.form, code.atoms);
    Case one{LemmaModel::casing_keys(code.atoms[kAtomShape], type.lower_lemma, type.tag, words),
             {},
             type.count,
             LemmaModel::kAsForm};
    for (int casing = 0; casing < LemmaModel::kCasings; ++casing) {
      std::string lemma = type.lower_lemma;
      LemmaModel::recase(static_cast<LemmaModel::Casing>(casing), type.form, lemma);
      one.right[casing] = lemma == type.lemma;
    }
    cases.push_back(one);
  }
  std::map<uint32_t, int32_t> rules;
  for (size_t level = 4; level-- > 0;) {
    std::map<uint32_t, std::array<int64_t, LemmaModel::kCasings>> gains;
    for (const Case& one : cases) {
      const int64_t votes = level == 0 ? one.count : 1;
      for (int casing = 0; casing < LemmaModel::kCasings; ++casing)
        gains[one.keys[level]][casing] += votes * (one.right[casing] - one.right[one.outcome]);
    }
    for (Case& one : cases) {
      const auto& gain = gains[one.keys[level]];
      const auto best = std::max_element(gain.begin(), gain.end());
      if (*best > (level > 0)) rules[one.keys[level]] = one.outcome = int(best - gain.begin());
    }
  }
  return HashTable::build(rules);
}

}  // namespace

Archive train_lemmas(const Archive& words, const Sample& sample, const Lexicon& lexicon) {
  const std::vector<WordType> types = count_types(sample, Normalizer(words));
  Archive lemmas;
  if (types.empty()) {
    lemmas.put("lemmas.edits", std::string());
    lemmas.put("lemmas.rules", HashTable::build({}));
    return lemmas;
  }
  EndingLearner endings;
  std::set<std::tuple<std::string_view, std::string_view, uint32_t>> seen;
  for (const WordType& type : types) {
    if (seen.insert({type.lower_form, type.lower_lemma, LemmaGuesser::full_tag_key(type.tag)})
            .second)
      endings.add(type.lower_form, type.lower_lemma, type.tag);
  }
  endings.store(lemmas);

  Archive so_far = words;
  so_far.update(lemmas);
  const LemmaGuesser guesser(so_far);
  Exceptions exceptions(guesser);
  exceptions.learn(types);
  exceptions.learn(lexicon);
  exceptions.store(lemmas);
  lemmas.put("lemmas.casings", learn_casings(types, guesser.words()));
  return lemmas;
}

}  // namespace pydfs
