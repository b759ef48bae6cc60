#pragma once

#include <string>

#include "annotate/tagger.h"
#include "annotate/tokenizer.h"
#include "parse/model.h"

namespace pydfs {

// All of a model file, validated. It is immutable, so threads share one.
struct Pipeline {
  // Both throw ModelError.
  explicit Pipeline(const Archive& archive)
      : parser(archive), tokenizer(archive), tagger(archive) {}
  static Pipeline load(const std::string& path) {
    try {
      return Pipeline(Archive::load(path));
    } catch (const ModelError& error) {
      throw ModelError(path + ": " + error.what());
    }
  }

  Model parser;  // It keeps the archive alive.
  TokenizerModel tokenizer;
  TaggerModel tagger;
};

}  // namespace pydfs
