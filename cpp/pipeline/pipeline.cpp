#include "pipeline/pipeline.h"

#include "pipeline/format_1.h"
#include "pipeline/model_kinds.h"

namespace pydfs {

Pipeline::Pipeline(const Archive& archive)
    : model_(open_model(archive)), parser(*model_), tokenizer(archive) {
  if (archive.has("compounds.particles"))
    particles = split(archive.text("compounds.particles"), "\n");
}

Pipeline Pipeline::load(const std::string& path) {
  try {
    return Pipeline(to_current_format(Archive::load(path)));
  } catch (const ModelError& error) {
    throw ModelError(path + ": " + error.what());
  }
}

}  // namespace pydfs
