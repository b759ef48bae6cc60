#include "pipeline/pipeline.h"

#include <algorithm>
#include <cctype>

#include "pipeline/format_1.h"
#include "pipeline/model_kinds.h"

namespace pydfs {

Pipeline::Pipeline(const Archive& archive)
    : model_(open_model(archive)), parser(*model_), tokenizer(archive) {
  const std::string_view code = parser.archive().language();
  const auto fits_code = [](char c) { return std::isalnum(uint8_t(c)) || c == '-' || c == '_'; };
  if (std::all_of(code.begin(), code.end(), fits_code) && code != kUndetermined) language = code;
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
