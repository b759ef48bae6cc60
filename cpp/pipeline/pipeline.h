#pragma once

#include <memory>
#include <string>

#include "annotate/tokenizer.h"
#include "parse/model.h"

namespace pydfs {

// Of whichever kind the archive holds. Throws ModelError.
std::shared_ptr<Model> open_model(const Archive& archive);

// All of a model file, validated. It is immutable, so threads share one.
class Pipeline {
  std::shared_ptr<const Model> model_;  // It keeps the archive alive.

 public:
  // Both throw ModelError.
  explicit Pipeline(const Archive& archive)
      : model_(open_model(archive)), parser(*model_), tokenizer(archive) {}
  static Pipeline load(const std::string& path);

  const Model& parser;
  TokenizerModel tokenizer;
};

}  // namespace pydfs
