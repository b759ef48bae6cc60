#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "morphology/word_facts.h"

namespace pydfs {

// Returns the words that an unknown lower-case form may stand for, the likeliest first. They have
// other accents, or are frequent words that one slip of the fingers turns into the form.
std::vector<std::string> likely_spellings(std::string_view form, const Vocabulary& words);

// Returns the frequent word that a form such as "sooooo" draws out, or else an empty string.
std::string without_lengthening(std::string_view form, const Vocabulary& words);

// True of "km" and "кг", but not of "krk": inside a word, r, l or w can carry a syllable.
bool has_no_syllable(std::string_view form);

}  // namespace pydfs
