#include "features/stored_groups.h"

namespace pydfs {

std::vector<Group> load_groups(const Archive& archive, GroupKind kind, uint32_t row_size) {
  const std::string name = array_name("templates", kind);
  std::vector<TemplateGroup> sources;
  try {
    sources = parse_templates(archive.text(name), name);
  } catch (const InputError& error) {
    check_model(false, error.what());
  }
  check_model(!sources.empty() || kind == kSiblingGroup, name + " is empty");
  const auto bits = archive.get<uint8_t>(array_name("table_bits", kind), sources.size());
  std::vector<Group> groups;
  for (size_t at = 0; at < sources.size(); ++at) {
    check_model(sources[at].kind == kind, name + " has a group of another kind");
    check_model(bits[at] >= kMinTableBits && bits[at] <= kMaxTableBits, "a table has a wrong size");
    Group& group = groups.emplace_back(std::move(sources[at].templates), bits[at], row_size);
    group.set_weights(archive.get<Weight>(table_name(kind, at), group.table_size()));
  }
  return groups;
}

}  // namespace pydfs
