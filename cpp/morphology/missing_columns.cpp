#include "morphology/missing_columns.h"

#include <algorithm>

namespace pydfs {

// One word's `_` may be its true value, so a column is missing only if no word has it.
MissingColumns find_missing_columns(const TagInventory& inventory, bool has_lemmas,
                                    Span<Analysis> words, bool retag) {
  MissingColumns missing{false, has_lemmas, inventory.has_xpos(), inventory.has_feats()};
  if (retag) {
    for (Analysis& word : words) {
      if (missing.lemma) word.lemma = {};
      if (inventory.has_upos()) word.upos = {};
      if (missing.xpos) word.xpos = {};
      if (missing.feats) word.feats = {};
    }
  }
  for (const Analysis& word : words) {
    missing.coarse |= inventory.lacks_coarse_tag(word);
    missing.lemma &= word.lemma.empty();
    missing.xpos &= word.xpos.empty();
    missing.feats &= word.feats.empty();
  }
  return missing;
}

void fill_tags(const TagInventory& inventory, MissingColumns missing, Span<Analysis> words,
               const int* full) {
  const std::vector<TagInventory::Tag>& tags = inventory.tags();
  if (missing.feats && !missing.lemma && !missing.xpos) {
    // With every other column given, a short sentence may truly have no features.
    const auto has_feats = [&](int tag) { return tag >= 0 && !tags[tag].columns.feats.empty(); };
    missing.feats = std::count_if(full, full + words.size(), has_feats) > 1;
  }
  for (Analysis& word : words) {
    const int tag = *full++;
    if (tag < 0) continue;
    const Analysis& found = tags[tag].columns;
    const bool untagged = inventory.lacks_coarse_tag(word);
    if (word.upos.empty() && untagged) word.upos = found.upos;
    if (word.xpos.empty() && (untagged || missing.xpos)) word.xpos = found.xpos;
    if (word.feats.empty() && (untagged || missing.feats)) word.feats = found.feats;
  }
}

const TagCode& GivenTags::code(const Analysis& word) {
  Analysis known;
  if (inventory_.has_upos()) known.upos = word.upos;
  if (inventory_.has_xpos()) known.xpos = word.xpos;
  if (inventory_.has_feats()) known.feats = word.feats;
  const uint64_t key = fingerprint(known.upos, fingerprint(known.xpos, fingerprint(known.feats)));
  return codes_.get(key, [&] { return encode_tags(known); });
}

}  // namespace pydfs
