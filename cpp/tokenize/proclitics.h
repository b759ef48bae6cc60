// Function words that are written onto the front of any word, as Hebrew ו, ב and ה are. A linear
// model chooses the chain that a token starts with, mostly by how word-like the rest is.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "morphology/word_facts.h"

namespace pydfs {

class ProcliticModel {
 public:
  static constexpr int kZeroWeight = 1 << 19;  // "proclitics.weights" has this added to each.

  // The words of a chain, with tabs between them, and as they are written. The first is empty.
  struct Chain {
    std::string_view words;
    std::string written;
  };
  struct Candidate {
    size_t chain;
    std::array<uint32_t, 20> features;
  };

  // Throws ModelError.
  explicit ProcliticModel(const Archive& archive);

  const Chain& chain(size_t number) const { return chains_[number]; }
  // These take a token's normal form. The empty chain is always a candidate.
  std::vector<Candidate> candidates(std::string_view token) const;
  size_t choose(std::string_view token) const;

 private:
  std::vector<Chain> chains_;
  Vocabulary vocabulary_;
  CompactTable weights_;
};

}  // namespace pydfs
