#include "features/normalizer.h"

#include <algorithm>
#include <iterator>

#include "features/encoder.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

#include "text/unicode_compatibility.inc"

constexpr size_t kMaxAlignedBytes = 256;  // This limit bounds a quadratic search.

uint32_t code_of(std::string_view character) {
  const auto lead = static_cast<uint8_t>(character[0]);
  uint32_t code = character.size() == 1 ? lead : lead & (0xFF >> (character.size() + 1));
  for (const char byte : character.substr(1)) code = code << 6 | (byte & 0x3F);
  return code;
}

bool may_have_compatibility_form(uint32_t code) {
  return code >= 0xF900 || (code >= 0x2F00 && code < 0x2FE0) ||
         (code >= 0x2009 && code <= 0x2011) || code == 0x202F || code == 0xA0;
}

// Accents must be composed by now, so that letters such as "ќ" keep theirs.
std::string without_stress_marks(std::string_view text) {
  std::string result;
  uint32_t before = 0;
  for (size_t at = 0, next = 0; at < text.size(); at = next) {
    const uint32_t lower = next_char(text, next).lower;
    const bool is_stress = (lower == 0x300 || lower == 0x301) && before >= 0x400 && before < 0x500;
    if (!is_stress) result += text.substr(at, next - at);
    before = lower;
  }
  return result;
}

// Hebrew and Arabic are mostly written without these, or the tatweel that stretches a word.
bool is_optional_vowel(uint32_t code, CharClass kind) {
  return (kind == CharClass::kMark && code >= 0x591 && code <= 0x5C7) ||
         (code >= 0x64B && code <= 0x652) || code == 0x640 || code == 0x670;
}

std::string without_optional_vowels(std::string_view text) {
  std::string result;
  for (size_t at = 0, next = 0; at < text.size(); at = next) {
    const CharInfo letter = next_char(text, next);
    if (!is_optional_vowel(letter.lower, letter.kind)) result += text.substr(at, next - at);
  }
  return result;
}

// Whether only a model's own tables can change the letter.
bool is_plain(CharInfo letter) {
  return letter.lower != 0 && (letter.kind != CharClass::kMark || !may_compose(letter.lower)) &&
         !is_optional_vowel(letter.lower, letter.kind) &&
         !may_have_compatibility_form(letter.lower);
}

bool is_plain(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    if (!is_plain(next_shown_char(text, at))) return false;
  }
  return true;
}

bool is_scalar_value(uint32_t code) { return code < 0xD800 || (code >= 0xE000 && code < 0x110000); }

}  // namespace

std::string without_compatibility_forms(std::string_view text) {
  std::string result;
  for (size_t at = 0, next = 0; at < text.size(); at = next) {
    next_char(text, next);
    const std::string_view character = text.substr(at, next - at);
    const uint32_t code = code_of(character);
    const auto* row = std::end(kCompatibilityForms);
    if (may_have_compatibility_form(code)) {
      row = std::partition_point(std::begin(kCompatibilityForms), row,
                                 [code](const uint32_t* one) { return one[0] < code; });
    }
    if (row == std::end(kCompatibilityForms) || (*row)[0] != code) {
      result += character;
      continue;
    }
    for (size_t place = 1; place < std::size(*row) && (*row)[place] != 0; ++place)
      append_char((*row)[place], result);
  }
  return result;
}

Normalizer::Normalizer(const Archive& archive)
    : learned_normal_forms_(archive.has("normalization.variants")) {
  if (learned_normal_forms_) {
    variants_ = read_table(archive, "normalization.variants");
    script_ = read_table(archive, "normalization.script");
  } else if (archive.has("words")) {
    written_words_.emplace(archive, "words");
    if (written_words_->empty()) written_words_.reset();
  }
}

Normalizer::Table Normalizer::read_table(const Archive& archive, const std::string& name) {
  const Span<const int32_t> numbers = archive.get<int32_t>(name);
  const Table table(reinterpret_cast<const Replacement*>(numbers.data()), numbers.size() / 3);
  const auto is_printable = [](uint32_t code) {
    return code == 0 || (code > ' ' && is_scalar_value(code));
  };
  bool is_valid = numbers.size() % 3 == 0;
  uint32_t previous = 0x7F;
  for (const auto& [from, first, second] : table) {
    is_valid &= from > previous && is_printable(first) && is_printable(second);
    replaced_.set((previous = from) % replaced_.size());
  }
  check_model(is_valid, name + " is not a table of characters");
  return table;
}

const Normalizer::Replacement* Normalizer::find(Table table, uint32_t lower) {
  const Replacement* row = std::partition_point(
      table.begin(), table.end(), [lower](const Replacement& one) { return one.from < lower; });
  return row != table.end() && row->from == lower ? row : nullptr;
}

std::string Normalizer::replace(Table table, std::string_view text) {
  std::string result;
  size_t copied = 0;
  for (size_t at = 0, next = 0; at < text.size() && !table.empty(); at = next) {
    const CharInfo letter = next_char(text, next);
    const Replacement* row = find(table, letter.lower);
    if (!row) continue;
    result += text.substr(copied, at - copied);
    copied = next;
    const bool is_capital = letter.kind == CharClass::kUpper;
    if (row->first != 0) append_char(is_capital ? to_upper(row->first) : row->first, result);
    if (row->second == 0) continue;
    size_t after = next;
    const bool in_capitals =
        is_capital && next < text.size() && next_char(text, after).kind == CharClass::kUpper;
    append_char(in_capitals ? to_upper(row->second) : row->second, result);
  }
  result += text.substr(copied);
  return result;
}

bool Normalizer::may_change(std::string_view form) const {
  for (size_t at = 0; at < form.size();) {
    if (static_cast<int8_t>(form[at]) > kEscape) {
      ++at;
      continue;
    }
    const CharInfo letter = next_shown_char(form, at);
    if (!is_plain(letter) || replaced_[letter.lower % replaced_.size()]) return true;
  }
  return false;
}

// The vocabulary has no punctuation or numbers, so a model may have learned any of those.
bool Normalizer::must_stay(std::string_view form) const {
  if (learned_normal_forms_) return false;
  size_t second = 0;
  const CharClass first = next_char(form, second).kind;
  const bool is_word = first >= CharClass::kLower && first <= CharClass::kCaseless;
  return !is_word || !written_words_ || written_words_->find(form_atom(form)) != 0;
}

std::string Normalizer::fold(std::string_view form, bool same_script) const {
  std::string text, scratch;
  if (!is_plain(form)) {
    text = same_script ? std::string(form) : without_compatibility_forms(form);
    form = text = without_stress_marks(as_seen(text, scratch));
  }
  text = replace(variants_, form);
  if (same_script) return text;
  if (!is_plain(text)) text = without_optional_vowels(text);
  return replace(script_, text);
}

std::string_view Normalizer::view(std::string_view form, bool same_script,
                                  std::string& scratch) const {
  if (!may_change(form)) return form;
  if (must_stay(form)) return as_seen(form, scratch);
  scratch = fold(form, same_script);
  return scratch.empty() ? form : scratch;
}

std::string_view Normalizer::apply(std::string_view form, std::string& scratch) const {
  return view(form, false, scratch);
}

std::string_view Normalizer::apply_in_same_script(std::string_view form,
                                                  std::string& scratch) const {
  return view(form, true, scratch);
}

uint32_t Normalizer::encode_lemma(std::string_view lemma) const {
  const auto is_ascii = [](char byte) { return (byte & 0x80) == 0; };
  if (!learned_normal_forms_ || std::all_of(lemma.begin(), lemma.end(), is_ascii) ||
      find_invalid_utf8(lemma) != lemma.npos) {
    return pydfs::encode_lemma(lemma);
  }
  std::string scratch;
  return hash_text(apply(lemma, scratch));
}

std::string_view Normalizer::written_prefix(std::string_view form, size_t characters) const {
  const bool stays = !may_change(form);
  for (size_t end = form.size() <= kMaxAlignedBytes ? form.size() : 0; end > 0;
       end = previous_char(form, end)) {
    const std::string_view prefix = form.substr(0, end);
    if (count_chars(stays ? prefix : fold(prefix, false)) == characters) return prefix;
  }
  return {};
}

bool Normalizer::is_in_other_script(std::string_view form) const {
  for (size_t at = 0; at < form.size();) {
    const CharInfo letter = next_char(form, at);
    if (letter.kind <= CharClass::kCaseless && !find(script_, letter.lower)) return false;
  }
  return !script_.empty();
}

std::string Normalizer::to_other_script(std::string_view normal) const {
  std::string result;
  for (size_t at = 0, next = 0; at < normal.size(); at = next) {
    const uint32_t first = next_char(normal, next).lower;
    size_t after = next;
    const uint32_t second = next < normal.size() ? next_char(normal, after).lower : 0;
    const Replacement* best = nullptr;
    for (const Replacement& row : script_) {
      if (row.first == first && (row.second == 0 ? !best : row.second == second)) best = &row;
    }
    if (!best) {
      result += normal.substr(at, next - at);
      continue;
    }
    append_char(best->from, result);
    if (best->second != 0) next = after;
  }
  return result;
}

}  // namespace pydfs
