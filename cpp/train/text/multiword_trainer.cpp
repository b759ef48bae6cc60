#include "train/text/multiword_trainer.h"

#include "train/text/clitic_hosts.h"
#include "train/text/proclitic_trainer.h"
#include "train/text/rule_learner.h"

namespace pydfs {
namespace {

constexpr size_t kUsesOfEachReading = 5, kRarestReading = 25;  // one in so many

Readings count_readings(const Sample& sample, const Normalizer& normalizer) {
  const Corpus& corpus = sample.corpus();
  const auto spelling = [&](int form) {
    return to_lower(normalizer.normalized(corpus.forms()[form]));
  };
  Readings readings;
  for (const int32_t sentence : sample.sentences()) {
    for (const Corpus::Surface::Token& token : corpus.surface(sentence).tokens) {
      std::string words;
      for (const Corpus::Ids& word : corpus.ids(sentence).slice(token.first_word, token.words))
        words.append(words.empty() ? "" : "\t").append(spelling(word.form));
      ++readings[spelling(token.form)][words];
    }
  }
  return readings;
}

std::vector<int32_t> learn_hosts(const WordCounts& counts, const Sample& sample,
                                 const Readings& readings) {
  std::set<std::string> whole_tokens;
  for (const auto& [form, counted] : readings) {
    if (counted.size() == 1 && counted.count(form)) whole_tokens.insert(form);
  }
  Lexicon lexicon;
  for (const auto& [form, lemma, upos] : counts.lexicon())
    lexicon.emplace_back(to_lower(form), to_lower(lemma), upos);
  for (const int32_t sentence : sample.sentences()) {
    for (const Corpus::Ids& ids : sample.corpus().ids(sentence)) {
      const Analysis word = sample.corpus().analysis(ids);
      lexicon.emplace_back(to_lower(counts.normalizer().normalized(word.form)),
                           to_lower(counts.normalizer().normalized(word.lemma)), word.upos);
    }
  }
  std::sort(lexicon.begin(), lexicon.end());
  lexicon.erase(std::unique(lexicon.begin(), lexicon.end()), lexicon.end());
  return find_clitic_hosts(counts, lexicon, whole_tokens);
}

}  // namespace

void learn_multiwords(const WordCounts& counts, const Sample& sample, Archive& archive) {
  const TokenizerRules& given = counts.rules();
  Readings readings = count_readings(sample, counts.normalizer());
  learn_proclitics(readings, archive);
  if (given.arrays.has("multiwords.clitics"))
    archive.put("multiwords.hosts", learn_hosts(counts, sample, readings));
  // A treebank that has the token decides for itself, unless the token is said to be ambiguous.
  for (const auto& [token, words] : given.contractions) {
    if (given.ambiguous.count(token) || !readings.count(token)) readings[token] = {{words, 1}};
  }
  RuleLearner rules;
  std::string ambiguous;
  for (auto& [form, counted] : readings) {
    size_t all = 0;
    for (const auto& reading : counted) all += reading.second;
    const size_t whole = counted.count(form) ? counted[form] : 0;
    const size_t rarer = std::min(whole, all - whole);
    if (given.ambiguous.count(form) ||
        (rarer >= kUsesOfEachReading && rarer * kRarestReading >= all)) {
      ambiguous += form + '\n';
      counted.erase(form);
    }
    WordCode code;
    encode_form(form, code.atoms);
    for (const auto& [words, count] : counted) rules.add(multiword_keys(code), form, words, count);
  }
  rules.store("multiwords", archive);
  archive.put("multiwords.doubtful", std::move(ambiguous));
}

}  // namespace pydfs
