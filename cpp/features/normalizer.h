// The one view of a word's spelling that every stage of a model reads. Case and digits are folded
// later, by the hashes, because a word's shape keeps them.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/archive.h"
#include "base/compact_table.h"

namespace pydfs {

// Replaces width variants, ligatures and presentation forms. The text must be valid UTF-8.
std::string without_compatibility_forms(std::string_view text);

// Drops invisible characters and marks of stress and optional vowels, composes accents, and
// replaces width variants, ligatures and presentation forms. Then it applies the model's own two
// tables.
class Normalizer {
 public:
  // Throws ModelError.
  explicit Normalizer(const Archive& archive);

  // These return `form`, or a view of `scratch`. A result is empty only if the form is.
  std::string_view apply(std::string_view form, std::string& scratch) const;
  // Keeps what a lemma shares with its form, which is the width and the script.
  std::string_view apply_in_same_script(std::string_view form, std::string& scratch) const;
  std::string normalized(std::string_view form) const {
    std::string scratch;
    return std::string(apply(form, scratch));
  }

  // The atom of a lemma, which keeps its case. It need not be valid UTF-8.
  uint32_t encode_lemma(std::string_view lemma) const;

  // The longest start of `form` whose normal form has this many characters, or else nothing.
  std::string_view written_prefix(std::string_view form, size_t characters) const;
  // Whether the script table replaces every letter of the form, as when it is in another alphabet.
  bool is_in_other_script(std::string_view form) const;
  // Whether the script table reads the Turkish ı as i.
  bool merges_dotless_i() const { return find(script_, U'ı') != nullptr; }
  // Reads the script table backwards. The text must be in lower case.
  std::string to_other_script(std::string_view normal) const;

 private:
  // A lower-case character, and the one or two that replace it. Zero stands for none.
  struct Replacement {
    uint32_t from, first, second;
  };
  using Table = Span<const Replacement>;

  Table read_table(const Archive& archive, const std::string& name);
  static const Replacement* find(Table table, uint32_t lower);
  static std::string replace(Table table, std::string_view text);
  bool may_change(std::string_view form) const;
  bool must_stay(std::string_view form) const;
  std::string fold(std::string_view form, bool same_script) const;
  std::string_view view(std::string_view form, bool same_script, std::string& scratch) const;

  std::bitset<4096> replaced_;  // by the low bits of the tables' characters
  Table variants_, script_;
  // A model without the section learned each word as it was written. It gets a normal form only for
  // a word that its vocabulary lacks.
  bool learned_normal_forms_;
  std::optional<CompactTable> written_words_;
};

}  // namespace pydfs
