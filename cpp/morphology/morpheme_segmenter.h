// Finds a lemma that is a chain of morphemes, such as Korean "고르+았+다" for "골랐다". It is the
// best path through a lattice of the word's pieces, which a linear model scores. All text here is
// in lower case.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/compact_table.h"
#include "base/hash_table.h"
#include "features/encoder.h"

namespace pydfs {

// Removes and returns the first morpheme of a lemma. Most lemmas have only one.
std::string_view take_morpheme(std::string_view& lemma);

// What "morphemes.counts" has for a morpheme. Each but the last is the bit width of a count.
struct MorphemeCounts {
  enum Field { kListed, kListedAsVerbStem, kListedFirst, kListedLast, kTreebankTypes, kFields };
  static constexpr uint32_t kBits = 4, kMost = (1 << kBits) - 1;

  uint32_t operator[](Field field) const { return bits >> field * kBits & kMost; }
  uint32_t bits;
};

class MorphemeSegmenter {
 public:
  static constexpr size_t kMaxLetters = 32, kMaxRuleLetters = 4;
  // "morphemes.weights" has each weight with this added.
  static constexpr int kZeroWeight = 1 << 19;

  // Some letters that are copied, and then perhaps some that a rule rewrites.
  struct Piece {
    size_t start, end;  // in bytes
    std::string_view copied, rewritten;
    uint32_t first, last;  // These stand for its first and last morphemes, in `link`.
    std::array<uint32_t, 20> features;
  };
  // What the features know of a tag: its UPOS, and the first and last parts of its XPOS.
  struct TagParts {
    uint32_t upos, first, last;
  };
  static uint32_t link(const Piece& left, const Piece& right) {
    return hash_pair(left.last, right.first);
  }

  // Throws ModelError.
  explicit MorphemeSegmenter(const Archive& archive);

  // Returns false if the form is too long.
  bool segment(std::string_view form, const TagCode& tag, std::string& lemma) const;

  TagParts parts_of(const TagCode& tag) const;
  // The pieces are in the order of their starts. In training, the treebank's counts leave out the
  // morphemes of `own_lemma`, since a new word's are not counted either.
  std::vector<Piece> lattice(std::string_view form, TagParts tag,
                             std::string_view own_lemma = {}) const;
  // Returns the numbers of the pieces, from the last to the first. `weigh` sums features.
  template <class Weigh>
  static std::vector<size_t> best_path(const std::vector<Piece>& pieces, Weigh weigh);

 private:
  struct Rule {
    std::string_view morphemes, stem_end;  // The first morpheme ends the letters that are copied.
    uint32_t rank;                         // of its frequency
    uint32_t atom, stem_letters;
    std::optional<uint32_t> last;  // the atom of the last morpheme, if there are several
  };
  class LatticeBuilder;

  std::unordered_map<std::string_view, std::vector<Rule>>
      rules_;  // by the letters that they rewrite
  CompactTable counts_, weights_;
  HashTable tags_;
};

template <class Weigh>
std::vector<size_t> MorphemeSegmenter::best_path(const std::vector<Piece>& pieces, Weigh weigh) {
  constexpr size_t kNone = std::numeric_limits<size_t>::max();
  std::vector<int> scores(pieces.size());
  std::vector<size_t> before(pieces.size(), kNone);
  std::vector<size_t> adjacent;  // the pieces that end where this one starts
  adjacent.reserve(pieces.size());
  size_t best = 0;
  for (size_t at = 0; at < pieces.size(); ++at) {
    const Piece& piece = pieces[at];
    if (at > 0 && piece.start != pieces[at - 1].start) {
      adjacent.clear();
      for (size_t left = 0; left < at; ++left) {
        if (pieces[left].end == piece.start) adjacent.push_back(left);
      }
    }
    for (const size_t left : adjacent) {
      const uint32_t feature = link(pieces[left], piece);
      const int score = scores[left] + weigh(Span<const uint32_t>(&feature, 1));
      if (before[at] == kNone || score > scores[at]) before[at] = left, scores[at] = score;
    }
    scores[at] += weigh(Span<const uint32_t>(piece.features.data(), piece.features.size()));
    if (std::pair(piece.end, scores[at]) > std::pair(pieces[best].end, scores[best])) best = at;
  }
  std::vector<size_t> path;
  for (size_t at = best; at != kNone; at = before[at]) path.push_back(at);
  return path;
}

}  // namespace pydfs
