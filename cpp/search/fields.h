// The attributes of a word that a pattern can test.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "text/document.h"
#include "text/rows.h"

namespace pydfs::search {

constexpr int kNone = -1;

struct Field {
  Column column = kForm;
  std::string key = {};        // Selects one item of FEATS or MISC, unless it is empty.
  bool entity = false;         // The value is the word's named entity type, or O.
  int key_expression = kNone;  // Selects every item whose key matches this expression.

  bool is_whole_column() const { return key.empty() && key_expression == kNone; }
};

// Accepts any name of a column, `ner`, or a feature, whose name starts with a capital letter.
std::optional<Field> field_named(std::string_view name);
std::string unknown_field(std::string_view name);
// Returns `ner`, or the name that CoNLL-U gives the field's column, in lower case.
std::string_view column_name(const Field& field);

// Returns an empty string if the word has no value. The result may be a view of `scratch`.
std::string_view value_of(const Field& field, const Document& document, const Sentence& sentence,
                          int id, std::string& scratch);

}  // namespace pydfs::search
