// The features of a word that have embeddings. These hashes are part of the model format.
#pragma once

#include <array>
#include <cstdint>

#include "text/document.h"

namespace pydfs {

enum WordKey {
  kKeyForm,
  kKeyShape,
  kKeyScript,
  kFirstPrefixKey,
  kFirstSuffixKey = kFirstPrefixKey + 5,
  kKeyUpos = kFirstSuffixKey + 5,
  kKeyXpos,
  kKeyFeats,
  kWordKeys
};

// 0 stands for a feature that the word lacks, such as a tag that is not given. Only the shape tells
// upper case from lower case, and all digits are alike.
std::array<uint32_t, kWordKeys> word_keys(const Analysis& word);

}  // namespace pydfs
