// The template language; docs/templates.md is its manual.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "features/atoms.h"

namespace pydfs {

enum GroupKind {
  kArcGroup,
  kSiblingGroup,
  kLabelGroup,
  kVineGroup,
  kParserGroups,  // Those below read one word and its neighbours.
  kBoundaryGroup = kParserGroups,
  kTagGroup,
  kMorphologyGroup,
  kGroupKinds
};
constexpr std::string_view kGroupNames[kGroupKinds] = {
    "arcs", "siblings", "labels", "vine", "boundaries", "tags", "morphology"};

constexpr size_t kMaxGroups = 16;       // of one kind
constexpr size_t kMaxTemplates = 2048;  // in one file

struct Template {
  struct WordTerm {
    Role role;
    int offset;
    WordAtom atom;
  };

  std::string text;  // with single spaces; it seeds the template's hash
  std::vector<WordTerm> words;
  std::vector<ArcAtom> arc_atoms;
  uint32_t distance_values = 1;  // 2 with `direction`, kDistanceCodes with `distance`
  bool between_tags = false;     // one weight for each class of tag inside the arc

  bool reads_tree() const;
  // How many weights the arc atoms can select.
  uint32_t variants() const;
};

struct TemplateGroup {
  GroupKind kind;
  std::vector<Template> templates;
};

// Throws InputError.
std::vector<TemplateGroup> parse_templates(std::string_view text, std::string_view source);

}  // namespace pydfs
