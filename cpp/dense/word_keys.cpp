#include "dense/word_keys.h"

#include <algorithm>

#include "base/hash.h"
#include "features/encoder.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr int kAffixes = 5;
constexpr int kPrefixLetters[kAffixes] = {1, 2, 3, 4, 6};

uint32_t key_of(int kind, uint64_t value) { return hash_finish(hash_step(value, kind)) | 1; }

}  // namespace

std::array<uint32_t, kWordKeys> word_keys(const Analysis& word) {
  std::array<uint32_t, kWordKeys> keys{};
  // A lone ‘ is never an apostrophe.
  const bool is_quote = is_doubled_quote(word.form) || word.form == "‘";
  const std::string_view form = is_quote ? "\"" : word.form;
  uint64_t whole = kHashSeed, shape = 1;
  uint32_t recent[8];
  int letters = 0, prefixes = 0;
  for (size_t at = 0; at < form.size();) {
    const CharInfo letter = next_shown_char(form, at);
    uint32_t lower = letter.kind == CharClass::kDigit ? uint32_t{'0'} : letter.lower;
    if (lower == 0) continue;
    if (lower == U'ς') lower = U'σ';  // as in Unicode's case folding, so that capitals match
    if (at < form.size() && static_cast<uint8_t>(form[at]) >= 0x80)
      lower = with_accents(lower, form, at);
    // A prefix counts once a letter follows it.
    if (prefixes < kAffixes && letters == kPrefixLetters[prefixes]) {
      keys[kFirstPrefixKey + prefixes] = key_of(kFirstPrefixKey + prefixes, whole);
      ++prefixes;
    }
    if (letters == 0 && lower >= 0x80) keys[kKeyScript] = key_of(kKeyScript, lower >> 8);
    const auto kind = static_cast<uint64_t>(letter.kind);
    shape = (letters > 0 && (shape & 7) == kind) || shape >> 15 ? shape : shape << 3 | kind;
    whole = hash_step(whole, lower);
    recent[letters++ % 8] = lower;
  }
  keys[kKeyForm] = key_of(kKeyForm, whole);
  keys[kKeyShape] = key_of(kKeyShape, shape << 3 | std::min(letters, 5));
  uint64_t suffix = kHashSeed;
  for (int size = 1; size <= kAffixes && size < letters; ++size) {
    suffix = hash_step(suffix, recent[(letters - size) % 8]);
    keys[kFirstSuffixKey + size - 1] = key_of(kFirstSuffixKey + size - 1, suffix);
  }
  if (!word.upos.empty()) keys[kKeyUpos] = key_of(kKeyUpos, hash_bytes(word.upos));
  if (!word.xpos.empty()) keys[kKeyXpos] = key_of(kKeyXpos, hash_bytes(word.xpos));
  if (!word.feats.empty()) keys[kKeyFeats] = key_of(kKeyFeats, hash_bytes(word.feats));
  return keys;
}

}  // namespace pydfs
