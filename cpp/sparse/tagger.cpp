#include "sparse/tagger.h"

#include <algorithm>

#include "features/stored_groups.h"

namespace pydfs {
namespace {

constexpr int32_t kCloseRunnerUp = 2 * kScoreUnit;

}  // namespace

TaggerModel::TaggerModel(const Archive& archive)
    : classes(archive),
      inventory(archive.text("tagger.tags")),
      guesses(archive, "tagger.guesses", 2 * static_cast<int64_t>(inventory.coarse_tags())),
      sure_tags(archive, "tagger.sure_tags", static_cast<int64_t>(inventory.tags().size())),
      lemmas(archive),
      tag_groups(load_groups(archive, kTagGroup, inventory.row_size(kTagGroup))),
      morphology_groups(
          load_groups(archive, kMorphologyGroup, inventory.row_size(kMorphologyGroup))) {
  check_model(inventory.row_size(kMorphologyGroup) <= kMaxClasses, "it has too many tags");
}

MissingColumns Tagger::tag(Span<Analysis> words, Span<WordCode> codes, bool retag) {
  const TagInventory& inventory = model_.inventory;
  const MissingColumns missing =
      find_missing_columns(inventory, !model_.lemmas.empty(), words, retag);
  uint8_t *untagged = room_for(untagged_, words.size()), *blank = room_for(blank_, words.size());
  for (size_t at = 0; at < words.size(); ++at) {
    forms_.encode(words[at].form, codes[at].atoms);
    codes[at].atoms[kAtomRunnerUp] = 0;
    untagged[at] = inventory.lacks_coarse_tag(words[at]);
    blank[at] = untagged[at] && words[at].xpos.empty() && words[at].feats.empty();
    if (untagged[at]) model_.guesses.prefetch(TaggerModel::guess_key(codes[at].atoms));
  }
  if (missing.any_tag()) {
    choose_coarse_tags(words, codes, kMargin);
    if (kept_) note_scores(words.size());
    choose_full_tags(words, codes, kMargin);
    fill_tags(inventory, missing, words, &full_[1]);
  }
  for (size_t at = 0; at < words.size(); ++at)
    (blank[at] ? inventory.tags()[full_[at + 1]].code : given_.code(words[at])).copy_to(codes[at]);

  const bool lemmas = !model_.lemmas.empty();
  for (size_t at = 0; at < words.size(); ++at) {
    Analysis& word = words[at];
    uint32_t* atoms = codes[at].atoms;
    if (lemmas && word.lemma.empty() && (missing.lemma || untagged[at])) {
      word.lemma =
          lemmatizer_
              .lemma(word.form, {atoms[kAtomUpos], atoms[kAtomTag], atoms[kAtomFeats]},
                     word_place(at == 0, at + 1 < words.size() && words[at + 1].upos == "PROPN"))
              .text;
    }
    atoms[kAtomLemma] = lemmas && !word.lemma.empty()
                            ? model_.classes.normalizer().encode_lemma(word.lemma)
                            : atoms[kAtomForm];
    if (!model_.inventory.has_upos() && !model_.inventory.has_xpos()) {
      atoms[kAtomUpos] = atoms[kAtomCoarseClass];
      atoms[kAtomTag] = atoms[kAtomClass];
      atoms[kAtomFeats] += atoms[kAtomShortSuffix];
    }
  }
  return missing;
}

// A word that only ever had one tag is not scored.
void Tagger::note_scores(size_t words) {
  for (size_t word = 1; word <= words; ++word) {
    if (!untagged_[word - 1]) continue;
    const Span<int16_t> row = kept_->record(first_kept_ + word - 1, coarse_[word]);
    row[coarse_[word]] = 0;
    if (was_scored_[word]) std::copy_n(classifier_.scores(word).begin(), row.size(), row.begin());
  }
}

void Tagger::choose_coarse_tags(Span<const Analysis> words, Span<WordCode> codes, int32_t margin) {
  const TagInventory& inventory = model_.inventory;
  const int count = static_cast<int>(words.size());
  coarse_.resize(count + 1);
  was_scored_.assign(count + 1, false);
  classifier_.start(count, inventory.row_size(kTagGroup));
  for (int word = 1; word <= count; ++word) {
    const Analysis& given = words[word - 1];
    uint32_t* atoms = codes[word - 1].atoms;
    TagCode().copy_to(codes[word - 1]);
    if (!inventory.lacks_coarse_tag(given)) {
      coarse_[word] = inventory.find_coarse(atoms[kAtomUpos] = given_.code(given).upos);
      continue;
    }
    const int32_t guess = model_.guesses.find(TaggerModel::guess_key(atoms));
    coarse_[word] = std::max(guess, 0) / 2;
    if (guess != HashTable::kAbsent) atoms[kAtomUpos] = inventory.atom(coarse_[word]);
    const bool constrained = !given.xpos.empty() && inventory.has_xpos();
    if (guess % 2 == 1 && !constrained) continue;
    classifier_.add(word, inventory.coarse_tags());
    was_scored_[word] = true;
    for (int coarse = 0; constrained && coarse < static_cast<int>(inventory.coarse_tags());
         ++coarse) {
      if (!inventory.has_xpos(coarse, given.xpos)) classifier_.rule_out(word, coarse);
    }
  }
  context_.load_words(codes);
  classifier_.choose(model_.tag_groups, context_, margin, [&](int word) {
    context_.row(word)[kAtomUpos] = inventory.atom(coarse_[word] = classifier_.choice(word));
  });
  for (const Part& unsure : classifier_.open()) {
    const int word = unsure.modifier();
    if (classifier_.lead(word) >= kCloseRunnerUp) continue;
    codes[word - 1].atoms[kAtomRunnerUp] = inventory.atom(classifier_.runner_up(word));
  }
}

void Tagger::choose_full_tags(Span<const Analysis> words, Span<const WordCode> codes,
                              int32_t margin) {
  const TagInventory& inventory = model_.inventory;
  const auto show = [&](int word, int tag) {
    const TagCode& code = inventory.tags()[full_[word] = tag].code;
    uint32_t* atoms = context_.row(word);
    atoms[kAtomTag] = code.tag, atoms[kAtomFeats] = code.feats, atoms[kAtomCase] = code.case_value;
  };
  full_.assign(codes.size() + 1, -1);
  classifier_.start(codes.size(), inventory.row_size(kMorphologyGroup));
  for (int word = 1; word <= context_.last_word(); ++word) {
    if (coarse_[word] < 0) continue;
    const int first = inventory.first(coarse_[word]);
    const size_t size = inventory.size(coarse_[word]);
    const Analysis& given = words[word - 1];
    const int32_t sure =
        size == 1 ? first : model_.sure_tags.find(TaggerModel::sure_tag_key(context_.atoms(word)));
    if (sure >= first && size_t(sure - first) < size &&
        (size == 1 || inventory.tags()[sure].agrees_with(given))) {
      show(word, sure);
      continue;
    }
    classifier_.add(word, size);
    for (size_t at = 0; at < size && !(given.xpos.empty() && given.feats.empty()); ++at) {
      if (!inventory.tags()[first + at].agrees_with(given)) classifier_.rule_out(word, at);
    }
  }
  classifier_.choose(model_.morphology_groups, context_, margin, [&](int word) {
    show(word, inventory.first(coarse_[word]) + classifier_.choice(word));
  });
}

std::vector<WordCode> encode_sentence(const TaggerModel& model, Span<const Analysis> sentence) {
  std::vector<Analysis> words(sentence.begin(), sentence.end());
  std::vector<WordCode> codes(words.size());
  Tagger(model).tag(words, codes, false);
  return codes;
}

}  // namespace pydfs
