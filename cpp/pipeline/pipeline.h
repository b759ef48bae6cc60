#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cascade/model.h"
#include "tokenize/tokenizer.h"

namespace pydfs {

// All of a model file, validated. It is immutable, so threads share one.
class Pipeline {
  std::shared_ptr<const Model> model_;  // It keeps the archive alive.

 public:
  // Both throw ModelError.
  explicit Pipeline(const Archive& archive);
  static Pipeline load(const std::string& path);

  const Model& parser;
  std::string_view language;  // its code, or nothing
  TokenizerModel tokenizer;
  // The particles that a verb's lemma includes when they stand apart, as in Dutch "op_bellen".
  std::vector<std::string_view> particles;
};

}  // namespace pydfs
