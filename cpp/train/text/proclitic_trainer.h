#pragma once

#include <map>
#include <string>

#include "base/archive.h"

namespace pydfs {

// Counts by lower-case token, and then by its words with tabs between them.
using Readings = std::map<std::string, std::map<std::string, size_t>>;

// If the language joins function words to the front of many others, this adds a model of them to
// `archive`, which must have the vocabulary, and takes them off the readings.
void learn_proclitics(Readings& readings, Archive& archive);

}  // namespace pydfs
