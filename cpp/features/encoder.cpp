#include "features/encoder.h"

#include <algorithm>

#include "base/hash.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr int kLongPrefixLetters = 5, kShortPrefixLetters = 3;
constexpr std::string_view kAgreementNames[kAgreementFeatures] = {"Case", "Gender", "Number"};

uint32_t atom_of(uint64_t value) { return hash_finish(hash_step(kHashSeed, value)); }

// No combining mark starts with a lower byte, or with the two of the common Cyrillic letters.
bool may_start_mark(char byte) {
  return static_cast<uint8_t>(byte) >= 0xCC && (byte & 0xFE) != 0xD0;
}

// Returns false, and leaves `composed` empty, if there are none.
bool compose_accents(std::string_view text, std::string& composed) {
  size_t copied = 0;
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    const CharInfo letter = next_char(text, at);
    const uint32_t accented = with_accents(letter.lower, text, at);
    if (accented == letter.lower) continue;
    composed += text.substr(copied, start - copied);
    append_char(letter.kind == CharClass::kUpper ? to_upper(accented) : accented, composed);
    copied = at;
  }
  if (copied > 0) composed += text.substr(copied);
  return copied > 0;
}

}  // namespace

uint32_t with_accents(uint32_t letter, std::string_view form, size_t& at) {
  for (size_t next = at; at < form.size(); at = next) {
    const CharInfo mark = next_char(form, next);
    const uint32_t composed = mark.kind == CharClass::kMark ? compose(letter, mark.lower) : 0;
    if (composed == 0) break;
    letter = composed;
  }
  return letter;
}

// Forms are lower-cased, and all digits are alike; the shape keeps what that drops.
void encode_form(std::string_view form, uint32_t* atoms) {
  uint64_t whole = kHashSeed, first = 0, prefix = 0, short_prefix = 0, recent = 0, shape = 1;
  int letters = 0;
  for (size_t at = 0; at < form.size();) {
    const CharInfo letter = next_shown_char(form, at);
    uint32_t lower = letter.kind == CharClass::kDigit ? uint32_t{'0'} : letter.lower;
    if (lower == 0) continue;
    if (at < form.size() && may_start_mark(form[at])) lower = with_accents(lower, form, at);
    const auto kind = static_cast<uint64_t>(letter.kind);
    whole = hash_step(whole, lower);
    first = letters == 0 ? whole : first;
    short_prefix = letters < kShortPrefixLetters ? whole : short_prefix;
    prefix = letters < kLongPrefixLetters ? whole : prefix;
    recent = recent << 16 | (lower & 0xFFFF);
    shape = (letters > 0 && (shape & 7) == kind) || shape >> 12 ? shape : shape << 3 | kind;
    ++letters;
  }
  atoms[kAtomForm] = hash_finish(whole);
  atoms[kAtomPrefix] = hash_finish(prefix);
  atoms[kAtomShortPrefix] = hash_finish(short_prefix);
  atoms[kAtomFirstLetter] = hash_finish(first);
  atoms[kAtomLongSuffix] = atom_of(recent);
  atoms[kAtomSuffix] = atom_of(recent << 16);
  atoms[kAtomShortSuffix] = atom_of(recent << 32);
  atoms[kAtomLastLetter] = atom_of(recent << 48);
  atoms[kAtomShape] = atom_of(2 * shape + (letters == 1));
}

namespace {

template <class Visit>
void for_each_hashed_letter(std::string_view text, Visit visit) {
  for (size_t at = 0; at < text.size();) {
    const CharInfo letter = next_shown_char(text, at);
    const uint32_t lower = letter.kind == CharClass::kDigit ? uint32_t{'0'} : letter.lower;
    if (lower != 0)
      visit(at < text.size() && may_start_mark(text[at]) ? with_accents(lower, text, at) : lower);
  }
}

}  // namespace

void FormHash::add(std::string_view text) {
  for_each_hashed_letter(text, [this](uint32_t letter) { add(letter); });
}

void append_hashed_letters(std::string_view text, std::vector<uint32_t>& letters) {
  for_each_hashed_letter(text, [&](uint32_t letter) { letters.push_back(letter); });
}

uint32_t form_atom(std::string_view form) {
  FormHash hash;
  hash.add(form);
  return hash.atom();
}

std::string_view without_invisibles(std::string_view form, std::string& scratch) {
  scratch.clear();
  size_t copied = 0;
  CharClass before = CharClass::kSpace;
  for (size_t at = 0, next = 0; at < form.size(); at = next) {
    const CharInfo letter = next_shown_char(form, next);
    if (letter.lower != 0) {
      before = letter.kind;
      continue;
    }
    const std::string_view character = form.substr(at, next - at);
    const bool shapes = before == CharClass::kCaseless || before >= CharClass::kSymbol;
    if (shapes && (character == "\u200C" || character == "\u200D")) continue;
    scratch += form.substr(copied, at - copied);
    copied = next;
  }
  if (copied == 0 || scratch.append(form.substr(copied)).empty()) return form;
  return scratch;
}

std::string_view as_seen(std::string_view form, std::string& scratch) {
  const auto is_plain = [](char byte) { return static_cast<int8_t>(byte) > kEscape; };
  if (std::all_of(form.begin(), form.end(), is_plain)) return form;
  const std::string_view visible = without_invisibles(form, scratch);
  std::string composed;
  if (!compose_accents(visible, composed)) return visible;
  return scratch = composed;
}

// A lemma keeps its case, but its accents are composed as a form's are.
uint32_t encode_lemma(std::string_view lemma) {
  if (std::none_of(lemma.begin(), lemma.end(), may_start_mark) ||
      find_invalid_utf8(lemma) != lemma.npos) {
    return hash_text(lemma);
  }
  std::string composed;
  return hash_text(compose_accents(lemma, composed) ? composed : lemma);
}

TagCode encode_tags(const Analysis& word) {
  TagCode code;
  code.upos = hash_text(word.coarse_tag());
  code.tag = hash_pair(code.upos, hash_text(word.xpos));
  code.feats = hash_pair(code.upos, hash_text(word.feats));
  for (std::string_view rest = word.feats; !rest.empty();) {
    std::string_view value = take_until(rest, '|');
    const std::string_view name = take_until(value, '=');
    for (int feature = 0; feature < kAgreementFeatures; ++feature) {
      if (name != kAgreementNames[feature]) continue;
      code.agreement |= (1 + hash_text(value) % 255) << 8 * feature;
      if (feature == 0) code.case_value = hash_text(value);
    }
  }
  return code;
}

TagSet::TagSet(const Archive& archive)
    : marker_ranks_(archive.get<uint8_t>("tags.marker_ranks", kTagClasses)) {
  const Span<const int32_t> hashes = archive.get<int32_t>("tags.classes");
  check_model(hashes.size() < kTagClasses - 1, "it has too many classes of tags");
  uint8_t next = 1;
  for (const uint32_t hash : hashes) {
    size_t slot = hash % kSlots;
    while (classes_[slot] != 0) slot = (slot + 1) % kSlots;
    hashes_[slot] = hash;
    classes_[slot] = next++;
  }
}

}  // namespace pydfs
