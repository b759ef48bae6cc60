#pragma once

#include <array>
#include <string>

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/memo.h"
#include "features/encoder.h"
#include "features/normalizer.h"

namespace pydfs {

// Distributional word classes, learned from raw text. A model trained without any has an empty
// table.
class WordClasses {
 public:
  // An entry's fields, from the lowest bit. Each is 0 for a form that the table lacks.
  static constexpr int kClassBits = 12, kCoarseBits = 5, kHabitBits = 4;

  explicit WordClasses(const Archive& archive)
      : normalizer_(archive),
        table_(archive, "classes", 1 << (kClassBits + kCoarseBits + kHabitBits)) {}

  bool empty() const { return table_.empty(); }
  const Normalizer& normalizer() const { return normalizer_; }

  // Sets the atoms that spelling decides, and those from this table.
  void encode(std::string_view form, uint32_t* atoms) const {
    std::string scratch;
    encode_form(normalizer_.apply(form, scratch), atoms);
    const uint32_t entry = std::max(table_.find(atoms[kAtomForm]), 0);
    atoms[kAtomClass] = small_atom(entry & ((1 << kClassBits) - 1));
    atoms[kAtomCoarseClass] = small_atom(entry >> kClassBits & ((1 << kCoarseBits) - 1));
    atoms[kAtomHabits] = small_atom(entry >> (kClassBits + kCoarseBits));
  }

 private:
  Normalizer normalizer_;
  HashTable table_;
};

// The same atoms for one thread, which remembers the forms that it has met.
class FormEncoder {
 public:
  explicit FormEncoder(const WordClasses& classes) : classes_(classes) {}

  void encode(std::string_view form, uint32_t* atoms) {
    const Atoms& known = memo_.get(fingerprint(form), [&] {
      Atoms found;
      classes_.encode(form, found.data());
      return found;
    });
    std::memcpy(atoms, known.data(), sizeof known);
  }

 private:
  using Atoms = std::array<uint32_t, kAtomHabits + 1>;
  const WordClasses& classes_;
  Memo<Atoms, 4096> memo_;
};

}  // namespace pydfs
