// Stores a table that is mostly zeros in little room, without loss. A small treebank needs large
// tables to keep its features apart, but fills few of their places.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/safetensors.h"

namespace pydfs {

// There is none unless it saves enough to be worth the time that unpacking takes.
std::optional<std::string> pack(const Tensor& tensor);

struct PackedShape {
  size_t item_size, bytes;
};

// Both throw ModelError. `out` has room for the shape's bytes.
PackedShape packed_shape(std::string_view packed);
void unpack(std::string_view packed, char* out);

}  // namespace pydfs
