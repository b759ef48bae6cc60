// The arcs that a length dictionary allows.
#pragma once

#include "cascade/arcs.h"
#include "sparse/length_dictionary.h"

namespace pydfs {

struct CandidateSearch {
  const LengthDictionary &chosen, &widest;
  const uint8_t* tag_classes;
  Extent sentence;
};

// Appends the arcs into `word` from the other words of its sentence, from left to right.
using CandidateLister = void (*)(const CandidateSearch& search, int word, CandidateList& list);

CandidateLister candidate_lister(Instructions instructions);

}  // namespace pydfs
