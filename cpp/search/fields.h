// What a pattern can ask about a word.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "text/document.h"
#include "text/rows.h"

namespace pydfs::search {

struct Field {
  Column column = kForm;
  std::string key = {};  // of one item in FEATS or MISC; empty for the whole column
  bool entity = false;   // the kind of name that the word is in, or O
};

// A column by any of its names, `ner`, or a feature, whose name starts with a capital.
std::optional<Field> field_named(std::string_view name);
std::string unknown_field(std::string_view name);

// Empty if the word has none. The result may lie in `scratch`.
std::string_view value_of(const Field& field, const Document& document, const Sentence& sentence,
                          int id, std::string& scratch);

}  // namespace pydfs::search
