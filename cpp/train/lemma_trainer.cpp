#include "train/rule_learner.h"
#include "train/trainers.h"

namespace pydfs {

Archive train_lemmas(const Sample& sample) {
  std::map<std::tuple<int, int, int>, size_t> counts;
  for (const int32_t sentence : sample.sentences()) {
    for (const auto& [form, lemma, tag] : sample.corpus().ids(sentence))
      ++counts[{form, lemma, tag}];
  }
  RuleLearner lemmas(false);
  for (const auto& [entry, count] : counts) {
    const auto [form, lemma, tag] = entry;
    const Analysis word = sample.corpus().analysis({form, lemma, tag});
    WordCode code;
    encode_form(word.form, code.atoms);
    encode_tags(word).copy_to(code);
    if (!word.lemma.empty()) lemmas.add(lemma_keys(code), word.form, word.lemma, count);
  }
  Archive archive;
  lemmas.store("lemmas", archive);
  return archive;
}

}  // namespace pydfs
