// The atomic features that templates combine. docs/templates.md describes each.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "base/hash.h"

namespace pydfs {

// Tags are ranked by frequency into classes: 0 is the root, and the last holds all rare tags.
constexpr int kTagClasses = 32;
constexpr int kBetweenClasses = 16;
constexpr int kMaxOffset = 3;  // of a neighbour, as in `head[-3]`
constexpr int kDistanceBins = 8;
constexpr int kDistanceCodes = 2 * kDistanceBins;

constexpr uint32_t kRootAtom = hash_pair(0, 2);  // It also stands for a missing child.

// Hashed values of one word.
enum WordAtom {
  kAtomForm,
  kAtomPrefix,
  kAtomShortPrefix,
  kAtomFirstLetter,
  kAtomLongSuffix,
  kAtomSuffix,
  kAtomShortSuffix,
  kAtomLastLetter,
  kAtomShape,
  kAtomClass,
  kAtomCoarseClass,
  kAtomHabits,
  kAtomLemma,
  kAtomUpos,
  kAtomTag,
  kAtomFeats,
  kAtomCase,
  kAtomRunnerUp,
  kLexicalAtoms,  // Those above depend on the word alone.
  kAtomMarkerBefore = kLexicalAtoms,
  kAtomTagClass,   // `upos` as a small number, which templates cannot name
  kFirstTreeAtom,  // Those below read the current tree.
  kAtomMarker = kFirstTreeAtom,
  kAtomFirstChild,
  kAtomLastChild,
  kAtomLeftChildren,
  kAtomRightChildren,
  kAtomParent,
  kAtomParentForm,
  kAtomFirstChildForm,
  kAtomLastChildForm,
  kWordAtoms
};

constexpr std::string_view kWordAtomNames[kWordAtoms] = {
    "form",           "prefix",      "short_prefix",  "first_letter",
    "long_suffix",    "suffix",      "short_suffix",  "last_letter",
    "shape",          "class",       "coarse_class",  "habits",
    "lemma",          "upos",        "tag",           "feats",
    "case",           "runner_up",   "marker_before", "",
    "marker",         "first_child", "last_child",    "left_children",
    "right_children", "parent",      "parent_form",   "first_child_form",
    "last_child_form"};

// A segment of text has no lemma or tags, so its own atoms take their places.
constexpr WordAtom kAtomChunk = kAtomLemma, kAtomGap = kAtomUpos, kAtomKind = kAtomTag;
constexpr WordAtom kAtomMatch = kAtomFeats;  // with `pair` and `triple` next
constexpr std::string_view kSegmentAtomNames[] = {"chunk", "gap",  "kind",
                                                  "match", "pair", "triple"};

// Small numbers that describe an arc. They offset a weight's index, so variants lie together.
enum ArcAtom {
  kAtomBetweenHeadTags,
  kAtomBetweenModTags,
  kAtomAgreement,
  kFirstTreeArcAtom,
  kAtomInnerSibling = kFirstTreeArcAtom,
  kAtomOuterSibling,
  kAtomCrossing,
  kArcAtoms
};

struct ArcAtomInfo {
  std::string_view name;
  uint32_t values;
};

constexpr ArcAtomInfo kArcAtomInfo[kArcAtoms] = {
    {"between.head_tags", 4},       {"between.mod_tags", 4},        {"agreement", 27},
    {"inner_sibling", kTagClasses}, {"outer_sibling", kTagClasses}, {"crossing", 4}};

enum Role { kHeadRole, kModifierRole, kSiblingRole, kRoles };
constexpr std::string_view kRoleNames[kRoles] = {"head", "mod", "sibling"};

// What a template is evaluated on: an arc, or an arc and its modifier's inner sibling.
struct Part {
  uint16_t word[kRoles];
  uint16_t distance;  // a code from `distance_code`

  int head() const { return word[kHeadRole]; }
  int modifier() const { return word[kModifierRole]; }
  // The distance must say on which side the head is.
  bool head_on_right() const { return distance & 1; }
  size_t left() const { return word[distance & 1]; }
  size_t right() const { return word[~distance & 1]; }
  // A candidate arc has no sibling; that field counts it among its modifier's candidates.
  int number() const { return word[kSiblingRole]; }
};

// Bins of 1, 2, 3, 4, 5, 6-8, 9-14 and more.
constexpr uint8_t kLengthCodes[16] = {0, 0, 2, 4, 6, 8, 10, 10, 10, 12, 12, 12, 12, 12, 12, 14};
inline uint16_t length_code(int length) { return kLengthCodes[std::min(length, 15)]; }

// The low bit is set when `to` lies to the left.
inline uint16_t distance_code(int from, int to) {
  return static_cast<uint16_t>(length_code(std::max(from, to) - std::min(from, to)) + (to < from));
}

inline Part make_part(int head, int modifier, int sibling, uint16_t distance) {
  return {{static_cast<uint16_t>(head), static_cast<uint16_t>(modifier),
           static_cast<uint16_t>(sibling)},
          distance};
}

inline Part make_arc(int head, int modifier) {
  return make_part(head, modifier, 0, distance_code(head, modifier));
}

}  // namespace pydfs
