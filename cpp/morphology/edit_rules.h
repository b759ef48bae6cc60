// Rewrites the end of a word: to its lemma, or to the words of a multiword token.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash_table.h"
#include "features/encoder.h"

namespace pydfs {

struct Edit {
  enum Casing : char { kKeep = 'k', kLower = 'l', kTitle = 't' };  // of what is not stripped

  char casing;
  std::string_view strip;  // in lower case
  std::string_view append;

  // The edit that turns `form` into `wanted`, both in lower case, as the two lines that a model
  // stores.
  static std::string between(std::string_view form, std::string_view wanted);
  static Edit read(std::string_view& lines);

  // Sets `out`, or returns false if the form does not end in `strip` or nothing would be left.
  bool apply(std::string_view form, std::string& out) const;
};

std::string to_lower(std::string_view text);
std::string capitalised(std::string_view text);
std::string to_upper_case(std::string_view text);

// Keys for a word, from the most exact to the most general. The first `whole` name its form.
struct RuleKeys {
  std::array<uint32_t, 9> keys;
  size_t size, whole;
};

RuleKeys lemma_keys(const WordCode& word);
RuleKeys multiword_keys(const WordCode& token);

class EditRules {
 public:
  // Throws ModelError.
  EditRules(const Archive& archive, const std::string& name);

  bool empty() const { return table_.empty(); }
  bool has(uint32_t key) const { return table_.find(key) != HashTable::kAbsent; }
  // Applies the first rule that fits the form, and returns it; null if none does.
  const Edit* apply(const RuleKeys& keys, std::string_view form, std::string& out) const;

 private:
  std::vector<Edit> edits_;
  HashTable table_;
};

}  // namespace pydfs
