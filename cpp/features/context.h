#pragma once

#include <cstdint>
#include <vector>

#include "base/simd.h"
#include "base/span.h"
#include "features/atoms.h"
#include "features/cover.h"
#include "features/encoder.h"

namespace pydfs {

// The atoms of one sentence, and of the tree last shown to it.
class Context {
 public:
  void load(Span<const WordCode> words, const TagSet& tags);
  // Only the atoms of the words themselves, which is all that tagging reads.
  void load_words(Span<const WordCode> words);
  // `heads[0]` is unused. The heads need not make a tree.
  void read_tree(Span<const int> heads);

  int words() const { return words_; }
  // A position that stands for no word: a first child's sibling, or the far end of a vine's arc.
  int nobody() const { return words_ + 1 + kMaxOffset; }
  int positions() const { return nobody() + 1; }

  // Neighbours lie `kWordAtoms` apart.
  const uint32_t* atoms(int word) const { return &atoms_[(word + kMaxOffset) * kWordAtoms]; }
  uint32_t* row(int word) { return &atoms_[(word + kMaxOffset) * kWordAtoms]; }
  const uint8_t* tag_classes() const { return tag_classes_.data(); }

  // Sets `values[i]` to the atom of `parts[i]`.
  void arc_atom(ArcAtom atom, Span<const Part> parts, uint32_t* values) const;

  // All ones for each class that occurs strictly inside the arc.
  I16x16 tags_between(const Part& arc) const {
    const auto [left, right] = ends(arc);
    return load_counts(right - 1) != load_counts(left);
  }

 private:
  struct Family {
    uint32_t left_tags, right_tags;  // a bit for each class
    int first_child, last_child;     // 0 if there is none on that side
    int marker;
    int children;      // the leftmost of all, or 0
    int next_sibling;  // to the right, or 0
  };

  static std::pair<int, int> ends(const Part& arc) {
    return {std::min(arc.head(), arc.modifier()), std::max(arc.head(), arc.modifier())};
  }
  static int between_class(int tag_class) { return std::min(tag_class - 1, kBetweenClasses - 1); }
  I16x16 load_counts(int word) const {
    return pydfs::load<I16x16>(&counts_[word * kBetweenClasses]);
  }
  uint32_t count_between(const Part& arc, int word) const;
  uint32_t agreement(const Part& arc) const;
  uint32_t sibling(const Part& arc, bool inner) const;

  int words_ = 0;
  Span<const WordCode> codes_;
  std::vector<uint32_t> atoms_;
  std::vector<uint8_t> tag_classes_, marker_ranks_;
  std::vector<int16_t> counts_;  // of each class, up to and including each word
  std::vector<Family> families_;
  Cover cover_;
};

}  // namespace pydfs
