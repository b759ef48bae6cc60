#include "features/context.h"

#include <algorithm>

#include "base/hash.h"

namespace pydfs {
namespace {

constexpr uint32_t kBeforeAtom = hash_pair(0, 1);
constexpr uint32_t kRootAtom = hash_pair(0, 2);
constexpr uint32_t kAfterAtom = hash_pair(0, 3);
constexpr int kMarkerReach = 5;

}  // namespace

void Context::load_words(Span<const WordCode> words) {
  codes_ = words;
  words_ = static_cast<int>(words.size());
  room_for(atoms_, (positions() + 2 * kMaxOffset) * kWordAtoms);
  vectorised([&] {
    std::fill_n(row(-kMaxOffset), kMaxOffset * kWordAtoms, kBeforeAtom);
    std::fill_n(row(0), kWordAtoms, kRootAtom);
    std::fill_n(row(words_ + 1), (2 * kMaxOffset + 1) * kWordAtoms, kAfterAtom);
    for (int word = 1; word <= words_; ++word)
      std::copy_n(words[word - 1].atoms, kLexicalAtoms, row(word));
  });
}

void Context::load(Span<const WordCode> words, const TagSet& tags) {
  load_words(words);
  room_for(tag_classes_, words_ + 1)[0] = 0;
  room_for(marker_ranks_, words_ + 1)[0] = 0;
  std::fill_n(room_for(counts_, (words_ + 1) * kBetweenClasses), kBetweenClasses, 0);
  vectorised([&] {
    row(0)[kAtomTagClass] = 0;
    constexpr I16x16 kClasses = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    I16x16 counts = {};
    int marker = 0;
    for (int word = 1; word <= words_; ++word) {
      const WordCode& code = words[word - 1];
      row(word)[kAtomMarkerBefore] = row(word - marker <= kMarkerReach ? marker : 0)[kAtomForm];
      const uint8_t tag_class = tag_classes_[word] = tags.class_of(code.atoms[kAtomUpos]);
      // Rare tags share a class, but their weights stay apart.
      row(word)[kAtomTagClass] = tag_class < kTagClasses - 1 ? tag_class : code.atoms[kAtomUpos];
      marker_ranks_[word] = tags.marker_rank(tag_class);
      marker = marker_ranks_[word] ? word : marker;
      counts -= kClasses == static_cast<int16_t>(between_class(tag_class));
      store(&counts_[word * kBetweenClasses], counts);
    }
  });
}

void Context::read_tree(Span<const int> heads) {
  std::fill_n(room_for(families_, words_ + 1), words_ + 1, Family{});
  cover_.reset(words_);
  for (int word = words_; word >= 1; --word) {
    const int head = heads[word];
    Family& family = families_[head];
    const bool left = word < head;
    family.left_tags |= uint32_t{left} << tag_classes_[word];
    family.right_tags |= uint32_t{!left} << tag_classes_[word];
    family.first_child = left ? word : family.first_child;
    family.last_child = !left & (family.last_child == 0) ? word : family.last_child;
    family.marker = marker_ranks_[word] > marker_ranks_[family.marker] ? word : family.marker;
    families_[word].next_sibling = family.children;
    family.children = word;
    if (head != 0) cover_.add(head, word);
  }
  // Position 0 doubles as "no such word".
  for (int word = 1; word <= words_; ++word) {
    const Family& family = families_[word];
    uint32_t* atoms = row(word);
    atoms[kAtomMarker] = row(family.marker)[kAtomForm];
    atoms[kAtomFirstChild] = row(family.first_child)[kAtomUpos];
    atoms[kAtomLastChild] = row(family.last_child)[kAtomUpos];
    atoms[kAtomFirstChildForm] = row(family.first_child)[kAtomForm];
    atoms[kAtomLastChildForm] = row(family.last_child)[kAtomForm];
    atoms[kAtomLeftChildren] = hash_pair(1, family.left_tags);
    atoms[kAtomRightChildren] = hash_pair(2, family.right_tags);
    atoms[kAtomParent] = row(heads[word])[kAtomUpos] + (heads[word] < word ? kBeforeAtom : 0);
    atoms[kAtomParentForm] = row(heads[word])[kAtomForm];
  }
}

inline uint32_t Context::count_between(const Part& arc, int word) const {
  const auto [left, right] = ends(arc);
  const int16_t* counts = &counts_[std::max(between_class(tag_classes_[word]), 0)];
  return std::min(counts[(right - 1) * kBetweenClasses] - counts[left * kBetweenClasses], 3);
}

inline uint32_t Context::agreement(const Part& arc) const {
  if (arc.head() == 0) return 0;
  uint32_t value = 0;
  for (int feature = 0; feature < kAgreementFeatures; ++feature) {
    const uint8_t a = codes_[arc.head() - 1].agreement[feature];
    const uint8_t b = codes_[arc.modifier() - 1].agreement[feature];
    value = 3 * value + ((a != 0) & (b != 0)) * (1 + (a != b));
  }
  return value;
}

// The class of the head's child next to the modifier, on the side towards or away from the head.
inline uint32_t Context::sibling(const Part& arc, bool inner) const {
  const int head = arc.head(), modifier = arc.modifier();
  int before = 0, after = families_[head].children;
  for (; after != 0 && after < modifier; after = families_[after].next_sibling) before = after;
  after = after == modifier ? families_[after].next_sibling : after;
  const int found = inner == (head < modifier) ? before : after;
  return tag_classes_[(found < head) == (modifier < head) ? found : 0];
}

void Context::arc_atom(ArcAtom atom, Span<const Part> parts, uint32_t* values) const {
  const auto fill = [&](auto value) { std::transform(parts.begin(), parts.end(), values, value); };
  switch (atom) {
    case kAtomBetweenHeadTags:
      return fill([&](const Part& arc) { return count_between(arc, arc.head()); });
    case kAtomBetweenModTags:
      return fill([&](const Part& arc) { return count_between(arc, arc.modifier()); });
    case kAtomAgreement:
      return fill([&](const Part& arc) { return agreement(arc); });
    case kAtomInnerSibling:
      return fill([&](const Part& arc) { return sibling(arc, true); });
    case kAtomOuterSibling:
      return fill([&](const Part& arc) { return sibling(arc, false); });
    default:
      return fill([&](const Part& arc) {
        return 2u * cover_.shuts_out(arc.head(), arc.modifier()) +
               cover_.shuts_out(arc.modifier(), arc.head());
      });
  }
}

}  // namespace pydfs
