#pragma once

#include <string>

#include "base/hash.h"
#include "base/hash_table.h"
#include "features/atoms.h"

namespace pydfs {

// What raw text says about a form. A model trained without any has an empty table.
class WordClasses {
 public:
  // An entry's fields, from the lowest bit. Each is 0 for a form that the table lacks.
  static constexpr int kClassBits = 12, kCoarseBits = 5, kHabitBits = 4;

  explicit WordClasses(const Archive& archive)
      : table_(archive, "classes", 1 << (kClassBits + kCoarseBits + kHabitBits)) {}

  bool empty() const { return table_.empty(); }
  void prefetch(const uint32_t* atoms) const { table_.prefetch(atoms[kAtomForm]); }

  bool is_abbreviation(const uint32_t* atoms) const {
    return std::max(table_.find(atoms[kAtomForm]), 0) >>
           (kClassBits + kCoarseBits + kHabitBits - 1);
  }

  void annotate(uint32_t* atoms) const {
    const uint32_t entry = std::max(table_.find(atoms[kAtomForm]), 0);
    atoms[kAtomClass] = small_atom(entry & ((1 << kClassBits) - 1));
    atoms[kAtomCoarseClass] = small_atom(entry >> kClassBits & ((1 << kCoarseBits) - 1));
    atoms[kAtomHabits] = small_atom(entry >> (kClassBits + kCoarseBits));
  }

 private:
  HashTable table_;
};

}  // namespace pydfs
