// The sections that a model may have. An array's section is its name up to the first dot.
#pragma once

#include <string_view>

namespace pydfs {

// What an earlier release, which does not know the section, must do with a model that has it.
enum class IfUnknown { kRefuse, kIgnore };

struct Section {
  std::string_view name;
  IfUnknown if_unknown = IfUnknown::kRefuse;
};

constexpr Section kSections[] = {
    {"auxiliaries"},   {"card"},       {"classes"},
    {"compounds"},     {"confidence"}, {"curve"},
    {"dense"},         {"dictionary"}, {"entities", IfUnknown::kIgnore},
    {"identifier"},    {"labels"},     {"language", IfUnknown::kIgnore},
    {"lemmas"},        {"lengths"},    {"lexical"},
    {"morphemes"},     {"morphology"}, {"multiwords"},
    {"normalization"}, {"proclitics"}, {"style"},
    {"suffix_lemmas"}, {"table_bits"}, {"tagger"},
    {"tags"},          {"templates"},  {"tokenizer"},
    {"weights"},       {"winners"},    {"words"},
};

constexpr std::string_view section_of(std::string_view array) {
  return array.substr(0, array.find('.'));
}

// Null if this release does not know it.
constexpr const Section* find_section(std::string_view name) {
  for (const Section& section : kSections) {
    if (section.name == name) return &section;
  }
  return nullptr;
}

}  // namespace pydfs
