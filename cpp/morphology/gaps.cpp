#include "morphology/gaps.h"

#include <algorithm>

namespace pydfs {

// One word's `_` may be its true value, so a column is missing only if no word has it.
Gaps find_gaps(const TagInventory& inventory, bool has_lemmas, Span<Analysis> words, bool retag) {
  Gaps gaps{false, has_lemmas, inventory.has_xpos(), inventory.has_feats()};
  if (retag) {
    for (Analysis& word : words) {
      if (gaps.lemma) word.lemma = {};
      if (inventory.has_upos()) word.upos = {};
      if (gaps.xpos) word.xpos = {};
      if (gaps.feats) word.feats = {};
    }
  }
  for (const Analysis& word : words) {
    gaps.coarse |= inventory.lacks_coarse_tag(word);
    gaps.lemma &= word.lemma.empty();
    gaps.xpos &= word.xpos.empty();
    gaps.feats &= word.feats.empty();
  }
  return gaps;
}

void fill_tags(const TagInventory& inventory, Gaps gaps, Span<Analysis> words, const int* full) {
  const std::vector<TagInventory::Tag>& tags = inventory.tags();
  if (gaps.feats && !gaps.lemma && !gaps.xpos) {
    // With every other column given, a short sentence may truly have no features.
    const auto has_feats = [&](int tag) { return tag >= 0 && !tags[tag].columns.feats.empty(); };
    gaps.feats = std::count_if(full, full + words.size(), has_feats) > 1;
  }
  for (Analysis& word : words) {
    const int tag = *full++;
    if (tag < 0) continue;
    const Analysis& found = tags[tag].columns;
    const bool untagged = inventory.lacks_coarse_tag(word);
    if (word.upos.empty() && untagged) word.upos = found.upos;
    if (word.xpos.empty() && (untagged || gaps.xpos)) word.xpos = found.xpos;
    if (word.feats.empty() && (untagged || gaps.feats)) word.feats = found.feats;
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
