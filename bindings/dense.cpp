#include "bindings.h"
#include "dense/word_keys.h"

namespace pydfs::bindings {
namespace {

// A row for each form, UPOS, XPOS and FEATS.
py::array keys_of(const std::vector<std::array<std::string, 4>>& words) {
  std::vector<uint32_t> keys;
  for (const auto& [form, upos, xpos, feats] : words) {
    for (const uint32_t key : word_keys({form, {}, upos, xpos, feats})) keys.push_back(key);
  }
  return to_array(keys).reshape({py::ssize_t(words.size()), py::ssize_t{kWordKeys}});
}

}  // namespace

void register_dense(py::module_& module) { module.def("word_keys", keys_of); }

}  // namespace pydfs::bindings
