#pragma once

#include <string_view>

#include "base/archive.h"
#include "train/common/corpus.h"

namespace pydfs {

// A valid model with all that counting can tell (tags, markers, arc lengths, labels, the size of
// each table) and with every weight zero.
Archive blank_model(const Sample& sample, std::string_view templates);

}  // namespace pydfs
