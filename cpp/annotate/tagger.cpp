#include "annotate/tagger.h"

#include <algorithm>

#include "features/stored_groups.h"

namespace pydfs {
namespace {

constexpr int32_t kCloseRunnerUp = 2 * kScoreUnit;

bool agrees(const Analysis& given, const Analysis& tag) {
  return (given.xpos.empty() || given.xpos == tag.xpos) &&
         (given.feats.empty() || given.feats == tag.feats);
}

}  // namespace

TaggerModel::TaggerModel(const Archive& archive)
    : classes(archive),
      inventory(archive),
      guesses(archive, "tagger.guesses", 2 * static_cast<int64_t>(inventory.coarse_tags())),
      sure_tags(archive, "tagger.sure_tags", static_cast<int64_t>(inventory.tags().size())),
      lemmas(archive),
      tag_groups(load_groups(archive, kTagGroup, inventory.row_size(kTagGroup))),
      morphology_groups(
          load_groups(archive, kMorphologyGroup, inventory.row_size(kMorphologyGroup))) {}

bool Tagger::lacks_coarse_tag(const Analysis& word) const {
  return model_.inventory.has_upos() ? word.upos.empty()
                                     : model_.inventory.has_xpos() && word.xpos.empty();
}

// One word's `_` may be its true value, so a column is missing only if no word has it.
Tagger::Missing Tagger::survey(Span<Analysis> words, bool retag) const {
  const TagInventory& inventory = model_.inventory;
  Missing missing{!model_.lemmas.empty(), inventory.has_xpos(), inventory.has_feats()};
  if (retag) {
    for (Analysis& word : words) {
      if (missing.lemma) word.lemma = {};
      if (inventory.has_upos()) word.upos = {};
      if (missing.xpos) word.xpos = {};
      if (missing.feats) word.feats = {};
    }
  }
  for (const Analysis& word : words) {
    missing.lemma &= word.lemma.empty();
    missing.xpos &= word.xpos.empty();
    missing.feats &= word.feats.empty();
  }
  return missing;
}

const TagCode& Tagger::code_of(const Analysis& word) {
  // Columns that the treebank lacks would only be noise to the parser.
  const TagInventory& inventory = model_.inventory;
  Analysis known;
  if (inventory.has_upos()) known.upos = word.upos;
  if (inventory.has_xpos()) known.xpos = word.xpos;
  if (inventory.has_feats()) known.feats = word.feats;
  const uint64_t key = fingerprint(known.upos, fingerprint(known.xpos, fingerprint(known.feats)));
  return tag_codes_.get(key, [&] { return encode_tags(known); });
}

Tagger::Outcome Tagger::tag(Span<Analysis> words, Span<WordCode> codes, bool retag) {
  const Missing missing = survey(words, retag);
  uint8_t* untagged = room_for(untagged_, words.size());
  bool any_untagged = false;
  for (size_t at = 0; at < words.size(); ++at) {
    forms_.encode(words[at].form, codes[at].atoms);
    codes[at].atoms[kAtomRunnerUp] = 0;
    any_untagged |= untagged[at] = lacks_coarse_tag(words[at]);
    if (untagged[at]) model_.guesses.prefetch(TaggerModel::guess_key(codes[at].atoms));
  }

  bool changed = false;
  if (any_untagged || missing.xpos || missing.feats) {
    choose_coarse_tags(words, codes, kMargin);
    choose_full_tags(words, codes, kMargin);
    changed = fill_tags(words, codes, missing);
  } else {
    for (size_t at = 0; at < words.size(); ++at) code_of(words[at]).copy_to(codes[at]);
  }

  const bool lemmas = !model_.lemmas.empty();
  for (size_t at = 0; at < words.size(); ++at) {
    Analysis& word = words[at];
    uint32_t* atoms = codes[at].atoms;
    if (lemmas && word.lemma.empty() && (missing.lemma || untagged[at])) {
      word.lemma =
          lemmatizer_.lemma(word.form, {atoms[kAtomUpos], atoms[kAtomTag], atoms[kAtomFeats]});
      changed = true;
    }
    atoms[kAtomLemma] = lemmas && !word.lemma.empty() ? encode_lemma(word.lemma) : atoms[kAtomForm];
    if (!model_.inventory.has_upos() && !model_.inventory.has_xpos()) {
      atoms[kAtomUpos] = atoms[kAtomCoarseClass];
      atoms[kAtomTag] = atoms[kAtomClass];
      atoms[kAtomFeats] += atoms[kAtomShortSuffix];
    }
  }
  return any_untagged ? kTagged : changed ? kCompleted : kUnchanged;
}

void Tagger::choose_coarse_tags(Span<const Analysis> words, Span<WordCode> codes, int32_t margin) {
  const TagInventory& inventory = model_.inventory;
  const int count = static_cast<int>(words.size());
  coarse_.resize(count + 1);
  chooser_.start(count, inventory.row_size(kTagGroup));
  for (int word = 1; word <= count; ++word) {
    const Analysis& given = words[word - 1];
    uint32_t* atoms = codes[word - 1].atoms;
    TagCode().copy_to(codes[word - 1]);
    if (!lacks_coarse_tag(given)) {
      coarse_[word] = inventory.find_coarse(atoms[kAtomUpos] = code_of(given).upos);
      continue;
    }
    const int32_t guess = model_.guesses.find(TaggerModel::guess_key(atoms));
    coarse_[word] = std::max(guess, 0) / 2;
    if (guess != HashTable::kAbsent) atoms[kAtomUpos] = inventory.atom(coarse_[word]);
    const bool constrained = !given.xpos.empty() && inventory.has_xpos();
    if (guess % 2 == 1 && !constrained) continue;
    chooser_.add(word, inventory.coarse_tags());
    for (int coarse = 0; constrained && coarse < static_cast<int>(inventory.coarse_tags());
         ++coarse) {
      const auto first = inventory.tags().begin() + inventory.first(coarse);
      const auto fits = [&](const TagInventory::Tag& tag) {
        return tag.columns.xpos == given.xpos;
      };
      if (std::none_of(first, first + inventory.size(coarse), fits))
        chooser_.rule_out(word, coarse);
    }
  }
  context_.load_words(codes);
  chooser_.choose(model_.tag_groups, context_, margin, [&](int word) {
    context_.row(word)[kAtomUpos] = inventory.atom(coarse_[word] = chooser_.choice(word));
  });
  for (const Part& unsure : chooser_.open()) {
    const int word = unsure.modifier();
    if (chooser_.lead(word) >= kCloseRunnerUp) continue;
    codes[word - 1].atoms[kAtomRunnerUp] = inventory.atom(chooser_.runner_up(word));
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
  chooser_.start(codes.size(), inventory.row_size(kMorphologyGroup));
  for (int word = 1; word <= context_.last_word(); ++word) {
    if (coarse_[word] < 0) continue;
    const int first = inventory.first(coarse_[word]);
    const size_t size = inventory.size(coarse_[word]);
    const Analysis& given = words[word - 1];
    const int32_t sure =
        size == 1 ? first : model_.sure_tags.find(TaggerModel::sure_tag_key(context_.atoms(word)));
    if (sure >= first && size_t(sure - first) < size &&
        (size == 1 || agrees(given, inventory.tags()[sure].columns))) {
      show(word, sure);
      continue;
    }
    chooser_.add(word, size);
    for (size_t at = 0; at < size && !(given.xpos.empty() && given.feats.empty()); ++at) {
      if (!agrees(given, inventory.tags()[first + at].columns)) chooser_.rule_out(word, at);
    }
  }
  chooser_.choose(model_.morphology_groups, context_, margin, [&](int word) {
    show(word, inventory.first(coarse_[word]) + chooser_.choice(word));
  });
}

bool Tagger::fill_tags(Span<Analysis> words, Span<WordCode> codes, Missing missing) {
  const std::vector<TagInventory::Tag>& tags = model_.inventory.tags();
  if (missing.feats && !missing.lemma && !missing.xpos) {
    // With every other column given, a short sentence may truly have no features.
    const auto has_feats = [&](int tag) { return tag >= 0 && !tags[tag].columns.feats.empty(); };
    missing.feats = std::count_if(full_.begin(), full_.end(), has_feats) > 1;
  }
  bool changed = false;
  for (size_t at = 0; at < words.size(); ++at) {
    Analysis& word = words[at];
    const bool blank = word.upos.empty() && word.xpos.empty() && word.feats.empty();
    if (full_[at + 1] >= 0) {
      const Analysis& found = tags[full_[at + 1]].columns;
      const auto fill = [&](std::string_view& cell, std::string_view value, bool wanted) {
        if (!cell.empty() || value.empty() || !(wanted || untagged_[at])) return;
        cell = value;
        changed = true;
      };
      fill(word.upos, found.upos, false);
      fill(word.xpos, found.xpos, missing.xpos);
      fill(word.feats, found.feats, missing.feats);
    }
    (blank && untagged_[at] ? tags[full_[at + 1]].code : code_of(word)).copy_to(codes[at]);
  }
  return changed;
}

std::vector<WordCode> encode_sentence(const TaggerModel& model, Span<const Analysis> sentence) {
  std::vector<Analysis> words(sentence.begin(), sentence.end());
  std::vector<WordCode> codes(words.size());
  Tagger(model).tag(words, codes, false);
  return codes;
}

}  // namespace pydfs
