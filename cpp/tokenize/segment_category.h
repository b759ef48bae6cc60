#pragma once

#include "text/unicode.h"
#include "tokenize/segments.h"

namespace pydfs {

// The category of a segment that starts with this character.
SegmentCategory category_of(CharInfo first);

}  // namespace pydfs
