// Lossless compression of two kinds of table. One is mostly zeros: a small treebank needs large
// tables to keep its features apart, but fills few of their slots. The other has embeddings that
// were rounded to four bits.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/safetensors.h"

namespace pydfs {

// Returns nothing unless the saving is worth the time that unpacking takes.
std::optional<std::string> pack(const Tensor& tensor);

struct PackedShape {
  size_t item_size, bytes;
};

// Both throw ModelError. `out` has room for the shape's bytes.
PackedShape packed_shape(std::string_view packed);
void unpack(std::string_view packed, char* out);

}  // namespace pydfs
