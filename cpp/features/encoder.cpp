#include "features/encoder.h"

#include <algorithm>

#include "base/hash.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr int kPrefixLetters = 5;
constexpr int kCodePointBits = 21;
constexpr uint64_t kThreeLetters = (uint64_t{1} << 3 * kCodePointBits) - 1;
constexpr std::string_view kAgreementNames[kAgreementFeatures] = {"Case", "Gender", "Number"};

uint32_t atom_of(uint64_t value) { return hash_finish(hash_step(kHashSeed, value)); }

// Forms are lower-cased, and all digits are alike; the shape keeps what that drops.
void encode_form(std::string_view form, uint32_t* atoms) {
  uint64_t whole = kHashSeed, first = 0, prefix = 0, recent = 0, shape = 1;
  int letters = 0;
  for (size_t at = 0; at < form.size(); ++letters) {
    const CharInfo letter = next_char(form, at);
    const uint64_t lower = letter.kind == CharClass::kDigit ? uint64_t{'0'} : letter.lower;
    const auto kind = static_cast<uint64_t>(letter.kind);
    whole = hash_step(whole, lower);
    first = letters == 0 ? whole : first;
    prefix = letters < kPrefixLetters ? whole : prefix;
    recent = recent << kCodePointBits | lower;
    shape = (letters > 0 && (shape & 7) == kind) || shape >> 12 ? shape : shape << 3 | kind;
  }
  atoms[kAtomForm] = hash_finish(whole);
  atoms[kAtomPrefix] = hash_finish(prefix);
  atoms[kAtomFirstLetter] = hash_finish(first);
  atoms[kAtomSuffix] = atom_of(recent & kThreeLetters);
  atoms[kAtomLastLetter] = atom_of(recent & ((1 << kCodePointBits) - 1));
  atoms[kAtomShape] = atom_of(shape);
}

}  // namespace

TagSet::TagSet(const Archive& archive)
    : marker_ranks_(archive.get<uint8_t>("tags.marker_ranks", kTagClasses)) {
  uint8_t next = 1;
  for (std::string_view rest = archive.text("tags"); !rest.empty() && next < kTagClasses - 1;) {
    const uint32_t hash = hash_text(take_until(rest, '\n'));
    size_t slot = hash % kSlots;
    while (classes_[slot] != 0) slot = (slot + 1) % kSlots;
    hashes_[slot] = hash;
    classes_[slot] = next++;
  }
}

const Encoder::Morphology& Encoder::morphology(std::string_view feats) {
  const uint64_t hash = hash_bytes(feats);
  Morphology& cached = cache_[hash % cache_.size()];
  if (cached.feats_hash == hash) return cached;
  cached = {hash};
  while (!feats.empty()) {
    std::string_view value = take_until(feats, '|');
    const std::string_view name = take_until(value, '=');
    for (int feature = 0; feature < kAgreementFeatures; ++feature) {
      if (name != kAgreementNames[feature]) continue;
      cached.agreement[feature] = static_cast<uint8_t>(1 + hash_text(value) % 255);
      if (feature == 0) cached.case_atom = hash_text(value);
    }
  }
  return cached;
}

WordCode Encoder::encode(const Word& word) {
  WordCode code;
  uint32_t* atoms = code.atoms;
  encode_form(word.value(kForm), atoms);
  const std::string_view lemma = word.value(kLemma);
  const Morphology& feats = morphology(word.value(kFeats));
  atoms[kAtomLemma] = lemma.empty() ? atoms[kAtomForm] : hash_text(lemma);
  atoms[kAtomUpos] = hash_text(coarse_tag(word));
  atoms[kAtomTag] = hash_pair(atoms[kAtomUpos], hash_text(word.value(kXpos)));
  atoms[kAtomFeats] = hash_pair(atoms[kAtomUpos], hash_finish(feats.feats_hash));
  atoms[kAtomCase] = feats.case_atom;
  std::copy_n(feats.agreement, kAgreementFeatures, code.agreement);
  return code;
}

WordCode with_upos_only(WordCode code) {
  code.atoms[kAtomLemma] = code.atoms[kAtomForm];
  code.atoms[kAtomTag] = code.atoms[kAtomFeats] = hash_pair(code.atoms[kAtomUpos], hash_text(""));
  code.atoms[kAtomCase] = 0;
  std::fill_n(code.agreement, kAgreementFeatures, 0);
  return code;
}

}  // namespace pydfs
