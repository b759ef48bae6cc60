#include "morphology/edit_rules.h"

#include <algorithm>

#include "base/hash.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

// Lower-cases a part of the word; a sigma's form depends on the rest.
void append_lower(std::string_view text, size_t begin, size_t end, std::string& out) {
  for (size_t at = begin; at < end;) {
    const size_t start = at;
    const CharInfo letter = next_char(text, at);
    if (letter.lower == 0) {
      out.append(text, start, at - start);
    } else if (letter.lower < 0x80) {
      out += static_cast<char>(letter.lower);
    } else if (letter.lower == U'σ' && letter.kind == CharClass::kUpper) {
      out += is_final_sigma(text, start) ? "ς" : "σ";
    } else {
      append_char(letter.lower, out);
    }
  }
}

// A rule's σ also matches ς, the form that the letter has at the end of a word.
bool is_same_ending(std::string_view lower, std::string_view strip) {
  const size_t before = lower.size() - 2;
  return lower == strip ||
         (ends_with(lower, "ς") && ends_with(strip, "σ") && lower.size() == strip.size() &&
          starts_with(strip, lower.substr(0, before)));
}

// The form up to `end`.
void recase(char casing, std::string_view form, size_t end, std::string& out) {
  out.clear();
  if (casing == Edit::kKeep) {
    out += form.substr(0, end);
    return;
  }
  append_lower(form, 0, end, out);
  if (casing == Edit::kTitle) out = capitalised(out);
}

size_t without_last_chars(std::string_view text, size_t count) {
  size_t end = text.size();
  for (; count > 0 && end > 0; --count) end = previous_char(text, end);
  return end;
}

std::vector<Edit> read_edits(std::string_view lines, const std::string& name) {
  check_model(find_invalid_utf8(lines) == lines.npos && lines.find('\r') == lines.npos,
              name + " cannot be read");
  std::vector<Edit> edits;
  while (!lines.empty()) {
    check_model(lines[0] >= 'a' && lines[0] <= 'z', name + " cannot be read");
    edits.push_back(Edit::read(lines));
  }
  return edits;
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string lower;
  append_lower(text, 0, text.size(), lower);
  return lower;
}

std::string capitalised(std::string_view text) {
  std::string result;
  size_t rest = 0;
  if (!text.empty() && next_char(text, rest).kind == CharClass::kLower) {
    append_char(to_upper(next_char(text, rest = 0).lower), result);
    return result.append(text.substr(rest));
  }
  return std::string(text);
}

std::string to_upper_case(std::string_view text) {
  std::string result;
  for (size_t at = 0, next = 0; at < text.size(); at = next) {
    next_char(text, next);
    result += capitalised(text.substr(at, next - at));
  }
  return result;
}

std::string Edit::between(std::string_view form, std::string_view wanted) {
  size_t end = form.size();
  while (!starts_with(wanted, form.substr(0, end))) end = previous_char(form, end);
  return char{kKeep} + std::string(form.substr(end)) + '\n' + std::string(wanted.substr(end)) +
         '\n';
}

Edit Edit::read(std::string_view& lines) {
  const std::string_view first = take_until(lines, '\n');
  return {first[0], first.substr(1), take_until(lines, '\n')};
}

bool Edit::apply(std::string_view form, std::string& out) const {
  const size_t end = without_last_chars(form, count_chars(strip));
  if (!strip.empty()) {
    out.clear();
    append_lower(form, end, form.size(), out);
    if (!is_same_ending(out, strip)) return false;
  }
  recase(casing, form, end, out);
  out += append;
  return !out.empty();
}

RuleKeys lemma_keys(const WordCode& word) {
  const uint32_t* atoms = word.atoms;
  const uint32_t tag = hash_pair(atoms[kAtomTag], atoms[kAtomFeats]);
  const uint32_t shaped = hash_pair(tag, atoms[kAtomShape]), form = atoms[kAtomForm];
  return {{form + shaped, form + tag, form + atoms[kAtomUpos], atoms[kAtomLongSuffix] + shaped,
           atoms[kAtomSuffix] + shaped, atoms[kAtomShortSuffix] + shaped,
           atoms[kAtomLastLetter] + shaped, shaped, tag},
          9,
          3};
}

RuleKeys multiword_keys(const WordCode& token) {
  const uint32_t* atoms = token.atoms;
  return {{atoms[kAtomForm], atoms[kAtomLongSuffix], atoms[kAtomSuffix], atoms[kAtomShortSuffix]},
          4,
          1};
}

EditRules::EditRules(const Archive& archive, const std::string& name)
    : edits_(read_edits(archive.text(name + ".edits"), name)),
      table_(archive, name + ".rules", static_cast<int64_t>(edits_.size())) {}

const Edit* EditRules::apply(const RuleKeys& keys, std::string_view form, std::string& out) const {
  for (size_t level = 0; level < keys.size; ++level) table_.prefetch(keys.keys[level]);
  for (size_t level = 0; level < keys.size; ++level) {
    const int32_t found = table_.find(keys.keys[level]);
    if (found != HashTable::kAbsent && edits_[found].apply(form, out)) return &edits_[found];
  }
  return nullptr;
}

}  // namespace pydfs
