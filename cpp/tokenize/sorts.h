#pragma once

#include "text/unicode.h"
#include "tokenize/segments.h"

namespace pydfs {

// The sort of a segment that starts with this character.
Sort sort_of(CharInfo first);

}  // namespace pydfs
