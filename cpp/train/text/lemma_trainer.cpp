#include <set>

#include "morphology/lemma_model.h"
#include "text/unicode.h"
#include "train/common/tables.h"
#include "train/text/compound_trainer.h"
#include "train/text/dictionary_trainer.h"
#include "train/text/ending_learner.h"
#include "train/text/morpheme_trainer.h"
#include "train/text/text_trainers.h"

namespace pydfs {
namespace {

std::vector<WordType> count_types(const Sample& sample, const Normalizer& normalizer) {
  std::map<std::tuple<int, int, int, WordPlace>, size_t> counts;
  for (const int32_t sentence : sample.sentences()) {
    const Span<const Corpus::Ids> words = sample.corpus().ids(sentence);
    for (size_t at = 0; at < words.size(); ++at) {
      const bool before_name =
          at + 1 < words.size() && sample.corpus().analysis(words[at + 1]).upos == "PROPN";
      ++counts[{words[at].form, words[at].lemma, words[at].tag, word_place(at == 0, before_name)}];
    }
  }
  std::vector<WordType> types;
  for (const auto& [entry, count] : counts) {
    const auto [form_id, lemma_id, tag_id, place] = entry;
    const Analysis word = sample.corpus().analysis({form_id, lemma_id, tag_id});
    const std::string form = normalizer.normalized(word.form);
    std::string lemma = normalizer.normalized(word.lemma), scratch;
    // A variant letter may be all that tells two lemmas apart, as with Russian "все" and "всё".
    if (normalizer.apply_in_same_script(word.lemma, scratch) == lemma)
      lemma = as_seen(word.lemma, scratch);
    if (form.empty() || lemma.empty()) continue;
    const std::string lower = to_lower(lemma);
    types.push_back({form, lemma, to_lower(form), lower, lower, std::string(word.xpos),
                     encode_tags(word), place, count});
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
    }
    const auto wanted = [&](uint32_t key) { return most_frequent_first(votes[key])[0]; };
    for (const WordType& type : types) {
      const RuleKeys keys = keys_of(type.lower_form, type.tag);
      if (keys.size == 1) continue;
      // The tagger may get a word's features wrong, so the coarse tag should do by itself.
      const std::string_view lemma = wanted(keys.keys[1]);
      if (guess(type.lower_form, type.tag) != lemma ||
          !is_guessed(type.lower_form, type.tag.upos, lemma))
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

  // Without a dictionary, nothing shows that a form cannot be a lemma.
  void learn_for_any_tag(const std::vector<WordType>& types, const Dictionary& dictionary) {
    std::map<std::pair<std::string_view, uint32_t>, std::map<std::string_view, size_t>> votes;
    std::map<uint32_t, TagCode> plain_tags;
    for (const WordType& type : types) {
      votes[{type.lower_form, type.tag.upos}][type.lower_lemma] += type.count;
      if (guesser_.is_uninflected(type.tag)) plain_tags.emplace(type.tag.upos, type.tag);
    }
    for (const auto& [word, lemmas] : votes) {
      const auto [form, upos] = word;
      const std::string_view lemma = most_frequent_first(lemmas)[0];
      // The lemma of a word that a stray space has cut short is far longer than its form.
      if (lemmas.count(form) || !plain_tags.count(upos) || dictionary.weight(form, upos) > 0 ||
          count_chars(lemma) > count_chars(form) + 6)
        continue;
      if (guess(form, plain_tags[upos]) != lemma)
        add(LemmaModel::any_tag_keys(form_atom(form), upos).keys[0], form, lemma);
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

  // By the coarse tag, and by each of its usual inflected tags.
  bool is_guessed(const std::string& form, uint32_t upos, std::string_view lemma) {
    constexpr size_t kUsualTypes = 5;
    for (const auto& entry : inflected_tags_[upos]) {
      const auto& [tag, types] = entry.second;
      if (types >= kUsualTypes && guess(form, tag) != lemma) return false;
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
  std::map<uint32_t, int32_t> rules_;
  StringIndex edits_;
  std::string guess_;
};

// Each class gets the longest endings of which a new lemma would very seldom have an unseen one.
std::vector<int32_t> learn_lemma_endings(const LemmaSets& lemmas_by_class) {
  constexpr size_t kMinLemmas = 50;
  constexpr double kMaxUnseenShare = 0.01;
  CompactTable::Entries entries;
  for (const auto& [kind, lemmas] : lemmas_by_class) {
    for (int letters = LemmaGuesser::kMaxLemmaEnding; letters > 0 && lemmas.size() >= kMinLemmas;
         --letters) {
      std::map<uint32_t, size_t> counts;
      for (const std::string& lemma : lemmas)
        ++counts[LemmaGuesser::lemma_ending_key(lemma, kind, letters)];
      const auto is_single = [](const auto& entry) { return entry.second == 1; };
      if (std::count_if(counts.begin(), counts.end(), is_single) > kMaxUnseenShare * lemmas.size())
        continue;
      entries.insert(entries.begin(), {LemmaGuesser::lemma_ending_key({}, kind, 0), letters});
      // An ending that so few of many lemmas have is more likely an error than a pattern.
      for (const auto& [key, count] : counts) {
        if (count > lemmas.size() / 2000) entries.emplace_back(key, 1);
      }
      break;
    }
  }
  return CompactTable::build(entries);
}

// From general keys to exact ones, with a rule only where it gets more words right.
std::vector<int32_t> learn_casings(const std::vector<WordType>& types,
                                   const LemmaGuesser& guesser) {
  struct Case {
    std::array<uint32_t, LemmaModel::kCasingKeys> keys;
    std::array<bool, LemmaModel::kCasings> right;
    size_t count;
    int outcome;
  };
  std::vector<Case> cases;
  for (const WordType& type : types) {
    WordCode code;
    encode_form(type.form, code.atoms);
    Case one{LemmaModel::casing_keys(code.atoms[kAtomShape], type.lower_lemma, type.tag, type.place,
                                     guesser),
             {},
             type.count,
             LemmaModel::kAsForm};
    const bool is_number = type.form.find_first_not_of("0123456789,.") == type.form.npos;
    for (int casing = 0; casing < LemmaModel::kCasings; ++casing) {
      // No rule changes a number, so its lemma reaches this step as the form.
      std::string lemma = is_number ? type.lower_form : type.marked_lemma;
      LemmaModel::recase(static_cast<LemmaModel::Casing>(casing), type.form, lemma);
      one.right[casing] = lemma == type.lemma;
    }
    cases.push_back(one);
  }
  std::map<uint32_t, int32_t> rules;
  for (size_t level = LemmaModel::kCasingKeys; level-- > 0;) {
    std::map<uint32_t, std::array<int64_t, LemmaModel::kCasings>> gains;
    for (const Case& one : cases) {
      const int64_t votes = level <= 1 ? one.count : 1;
      for (int casing = 0; casing < LemmaModel::kCasings; ++casing)
        gains[one.keys[level]][casing] += votes * (one.right[casing] - one.right[one.outcome]);
    }
    for (Case& one : cases) {
      const auto& gain = gains[one.keys[level]];
      const auto best = std::max_element(gain.begin(), gain.end());
      if (*best > (level > 1)) rules[one.keys[level]] = one.outcome = int(best - gain.begin());
    }
  }
  return HashTable::build(rules);
}

}  // namespace

Archive train_lemmas(const Archive& words, const Sample& sample, const Lexicon& lexicon) {
  std::vector<WordType> types = count_types(sample, Normalizer(words));
  Archive lemmas;
  if (types.empty()) {
    lemmas.put("lemmas.edits", std::string());
    lemmas.put("lemmas.rules", HashTable::build({}));
    return lemmas;
  }
  const bool has_chains = has_morpheme_chains(types),
             has_dictionary = !lexicon.empty() && !has_chains;
  if (has_chains) lemmas.update(train_morpheme_segmenter(types, lexicon));
  const bool has_marks = has_dictionary && remove_compound_marks(types, lemmas);
  LemmaSets all_lemmas;
  if (has_dictionary)
    lemmas.update(train_dictionary(lexicon, Vocabulary(words), types, all_lemmas));

  constexpr EndingLearner::Limits kEveryEnding{8, 1, 0};
  EndingLearner endings(kEveryEnding);
  std::set<std::tuple<std::string_view, std::string_view, uint32_t>> seen;
  for (const WordType& type : types) {
    const uint32_t key = LemmaGuesser::full_tag_key(type.tag);
    if (!has_chains && seen.insert({type.lower_form, type.lower_lemma, key}).second)
      endings.add(type.lower_form, type.lower_lemma, {key, LemmaGuesser::coarse_tag_key(type.tag)});
    all_lemmas[Dictionary::word_class(type.tag.upos)].insert(type.lower_lemma);
  }
  endings.learn();
  endings.store("lemmas", lemmas);
  lemmas.put("lemmas.lemma_endings", learn_lemma_endings(all_lemmas));

  Archive so_far = words;
  so_far.update(lemmas);
  const LemmaGuesser guesser(so_far);
  Exceptions exceptions(guesser);
  exceptions.learn(types);
  if (has_dictionary) exceptions.learn_for_any_tag(types, *guesser.dictionary());
  exceptions.store(lemmas);
  lemmas.put("lemmas.casings", learn_casings(types, guesser));
  if (has_marks) train_compound_marker(types, guesser, lemmas);
  return lemmas;
}

}  // namespace pydfs
