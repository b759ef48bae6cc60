// Converts models of format 1 as they are opened, so that no other code needs to know that format.
#pragma once

#include "base/archive.h"

namespace pydfs {

// Pass every archive that comes from a file through this. Throws ModelError.
Archive to_current_format(Archive archive);

}  // namespace pydfs
