// The safetensors layout: an 8-byte length, a JSON header, and arrays without gaps between them.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace pydfs {

struct Tensor {
  size_t item_size;  // 1 for U8, 2 for I16, 4 for I32; 0 for a type that no model has
  std::string_view bytes;
};

struct Safetensors {
  std::map<std::string, std::string> metadata;
  std::map<std::string, Tensor> tensors;
};

const char* type_name(size_t item_size);

// Judges by the file's first 16 bytes.
bool may_be_safetensors(std::string_view file);

// The tensors are views of `file`. Throws ModelError.
Safetensors read_safetensors(std::string_view file);

// The alignment that a written tensor has in the file: a cache line, if its size is a multiple.
size_t alignment_of(const Tensor& tensor);

// `metadata` is a JSON object.
std::string write_safetensors(std::string_view metadata, const std::map<std::string, Tensor>& all);

}  // namespace pydfs
