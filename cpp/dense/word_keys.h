// The facts about a word that the network has rows for. These hashes are part of the model format.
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

// 0 stands for a fact that the word lacks, such as a tag that is not given. Only the shape tells
// capitals from small letters, and all digits are alike.
std::array<uint32_t, kWordKeys> word_keys(const Analysis& word);

}  // namespace pydfs
