#include "pipeline/pipeline.h"

#include "score/dense_model.h"
#include "score/sparse_model.h"

namespace pydfs {

std::shared_ptr<Model> open_model(const Archive& archive) {
  if (archive.has_section("dense")) return std::make_shared<DenseModel>(archive);
  return std::make_shared<SparseModel>(archive);
}

Pipeline Pipeline::load(const std::string& path) {
  try {
    return Pipeline(Archive::load(path));
  } catch (const ModelError& error) {
    throw ModelError(path + ": " + error.what());
  }
}

}  // namespace pydfs
