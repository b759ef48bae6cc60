#pragma once

#include <cstdint>
#include <vector>

#include "base/buffer.h"
#include "base/simd.h"
#include "base/span.h"
#include "features/atoms.h"
#include "features/encoder.h"

namespace pydfs {

// Where a sentence lies in a context: its words follow its root.
struct Extent {
  int root, words;
  int last() const { return root + words; }
};

// The atoms of some sentences, and of the trees last shown to it.
//
// The sentences lie end to end, with padding between, so that one long loop serves them all. The
// first root is at 0, so the positions of a lone sentence are its IDs.
class Context {
 public:
  static constexpr int kPadding = 2 * kMaxOffset;
  static constexpr int kChildReach = 64;  // Tree atoms overlook children farther than this.

  void load_all(Span<const Span<const WordCode>> sentences, const TagSet& tags);
  void load(Span<const WordCode> words, const TagSet& tags) { load_all({&words, 1}, tags); }
  // Only the atoms of the words themselves, which is all that tagging reads.
  void load_words(Span<const WordCode> words) { lay_out({&words, 1}); }
  // By position. The heads need not make trees. Only what has changed costs time.
  void read_tree(Span<const int> heads);

  Span<const Extent> sentences() const { return sentences_; }
  Span<const uint16_t> word_positions() const { return word_positions_; }
  int last_word() const { return sentences_.back().last(); }
  // A position that stands for no word: a first child's sibling, or the far end of a vine's arc.
  int null_position() const { return last_word() + 1 + kMaxOffset; }
  int positions() const { return null_position() + 1; }

  // Neighbours lie `kWordAtoms` apart.
  const uint32_t* atoms(int word) const { return &atoms_[(word + kMaxOffset) * kWordAtoms]; }
  uint32_t* row(int word) { return &atoms_[(word + kMaxOffset) * kWordAtoms]; }
  const uint8_t* tag_classes() const { return tag_classes_.data(); }
  bool is_root(int position) const { return tag_classes_[position] == 0; }

  // Sets `values[i]` to the atom of `parts[i]`.
  void arc_atom(ArcAtom atom, Span<const Part> parts, uint32_t* values) const;

  // All ones for each class that occurs strictly inside the arc. Counts are modulo 256.
  I8x16 classes_between(const Part& arc) const {
    return counts_[arc.right() - 1].v != counts_[arc.left()].v;
  }

 private:
  // Bit i stands for the word i + 1 places away.
  struct Children {
    uint64_t on_side[2];  // left, right
  };
  struct Counts {
    U8x16 v;
  };

  void lay_out(Span<const Span<const WordCode>> sentences);
  void start_tree();
  void toggle_child(int head, int word);
  void describe_children(int word);
  uint32_t count_between(const Part& arc, size_t word) const;
  uint32_t agreement(const Part& arc) const;
  template <bool kInner>
  uint32_t sibling(const Part& arc) const;
  uint32_t crossing(const Part& arc) const;

  std::vector<Extent> sentences_;
  Buffer<uint16_t> word_positions_;
  Buffer<uint32_t> atoms_, agreement_;
  Buffer<uint8_t> tag_classes_, between_classes_, marker_ranks_;
  Buffer<Counts> counts_;  // up to and including each word

  bool has_tree_ = false;
  Buffer<uint16_t> heads_, moved_, parents_;
  Buffer<uint8_t> is_listed_;
  Buffer<Children> children_;
  Buffer<int16_t> leftmost_, rightmost_;  // of the words that each is linked to, or itself
};

}  // namespace pydfs
