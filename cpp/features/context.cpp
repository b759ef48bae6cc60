#include "features/context.h"

#include <algorithm>
#include <numeric>

#include "base/hash.h"

namespace pydfs {
namespace {

constexpr uint32_t kBeforeAtom = hash_pair(0, 1);
constexpr uint32_t kAfterAtom = hash_pair(0, 3);
constexpr int kMarkerReach = 5;

}  // namespace

void Context::lay_out(Span<const Span<const WordCode>> sentences) {
  sentences_.clear();
  int root = 0;
  for (const Span<const WordCode> words : sentences) {
    sentences_.push_back({root, static_cast<int>(words.size())});
    root = sentences_.back().last() + 1 + kPadding;
  }
  room_for(atoms_, (positions() + 2 * kMaxOffset) * kWordAtoms);
  vectorised([&] {
    const Extent* sentence = sentences_.data();
    for (const Span<const WordCode> words : sentences) {
      uint32_t* atoms = row(sentence++->root - kMaxOffset);
      atoms = std::fill_n(atoms, kMaxOffset * kWordAtoms, kBeforeAtom);
      atoms = std::fill_n(atoms, kWordAtoms, kRootAtom);
      for (const WordCode& word : words) {
        std::memcpy(atoms, word.atoms, sizeof word.atoms);
        atoms += kWordAtoms;
      }
      std::fill_n(atoms, kMaxOffset * kWordAtoms, kAfterAtom);
    }
    std::fill_n(row(null_position()), (1 + kMaxOffset) * kWordAtoms, kAfterAtom);
  });
}

void Context::load_all(Span<const Span<const WordCode>> sentences, const TagSet& tags) {
  lay_out(sentences);
  has_tree_ = false;
  const size_t size = positions();
  uint8_t* classes = room_for(tag_classes_, size + kVectorSlack);
  uint8_t* ranks = room_for(marker_ranks_, size);
  uint8_t* between = room_for(between_classes_, size);
  uint32_t* agreement = room_for(agreement_, size);
  Counts* all_counts = room_for(counts_, size);
  word_positions_.resize(last_word() - (sentences.size() - 1) * (1 + kPadding));
  uint16_t* listed = word_positions_.data();
  vectorised([&] {
    constexpr U8x16 kClasses = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (size_t number = 0; number < sentences.size(); ++number) {
      const int root = sentences_[number].root;
      U8x16 counts = all_counts[root].v = U8x16{};
      row(root)[kAtomTagClass] = agreement[root] = classes[root] = between[root] = ranks[root] = 0;
      int marker = root, word = root;
      for (const WordCode& code : sentences[number]) {
        uint32_t* atoms = row(*listed++ = static_cast<uint16_t>(++word));
        atoms[kAtomMarkerBefore] = row(word - marker <= kMarkerReach ? marker : root)[kAtomForm];
        const uint8_t tag_class = tags.class_of(code.atoms[kAtomUpos]);
        const uint8_t rank = tags.marker_rank(tag_class);
        // Rare tags share a class, but their weights stay apart.
        atoms[kAtomTagClass] = tag_class < kTagClasses - 1 ? tag_class : code.atoms[kAtomUpos];
        marker += (word - marker) & mask_if(rank != 0);
        between[word] = static_cast<uint8_t>(std::min(tag_class - 1, kBetweenClasses - 1));
        counts -= reinterpret_cast<U8x16>(kClasses == between[word]);
        classes[word] = tag_class, ranks[word] = rank, all_counts[word].v = counts;
        agreement[word] = code.agreement;
      }
    }
  });
}

}  // namespace pydfs
