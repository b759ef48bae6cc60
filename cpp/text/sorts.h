#pragma once

#include "text/segments.h"
#include "text/unicode.h"

namespace pydfs {

// The sort of a segment that starts with this character.
Sort sort_of(CharInfo first);

}  // namespace pydfs
