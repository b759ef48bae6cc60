#pragma once

#include <string>
#include <string_view>

#include "features/normalizer.h"

namespace pydfs {

// Rewrites a lemma that was found for the normal form of `form` in the form's own script and
// width, so that the lemma of 學校 is 學校 and not 学校.
void respell_as_form(const Normalizer& normalizer, std::string_view form, std::string& lemma);

}  // namespace pydfs
