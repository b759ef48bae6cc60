#pragma once

#include <memory>

#include "dense/dense_model.h"
#include "lexical/lexical_scorer.h"

namespace pydfs {

// Of whichever kind the archive holds. Throws ModelError.
inline std::unique_ptr<Model> open_model(const Archive& archive,
                                         SparseModel::Parts parts = SparseModel::kWhole) {
  if (archive.has_section("dense")) return std::make_unique<DenseModel>(archive);
  if (archive.has_section("lexical")) return std::make_unique<LexicalModel>(archive, parts);
  return std::make_unique<SparseModel>(archive, parts);
}

}  // namespace pydfs
