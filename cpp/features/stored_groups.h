// How an archive holds the groups of one kind.
#pragma once

#include <string>
#include <vector>

#include "base/archive.h"
#include "features/group.h"

namespace pydfs {

// Such as "templates.arcs".
inline std::string array_name(std::string_view what, GroupKind kind) {
  return std::string(what) + "." + std::string(kGroupNames[kind]);
}

inline std::string table_name(GroupKind kind, size_t number) {
  return array_name("weights", kind) + "." + std::to_string(number);
}

// Throws ModelError.
std::vector<Group> load_groups(const Archive& archive, GroupKind kind, uint32_t row_size);

}  // namespace pydfs
