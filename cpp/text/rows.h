// The parts of CoNLL-U's rows that a document keeps as text: comments, other rows and MISC.
#pragma once

#include <string_view>

#include "base/strings.h"

namespace pydfs {

enum Column { kId, kForm, kLemma, kUpos, kXpos, kFeats, kHead, kDeprel, kDeps, kMisc, kColumns };

constexpr std::string_view kNoSpaceAfter = "SpaceAfter=No";
constexpr std::string_view kHeadConfidence = "Confidence=", kLabelConfidence = "ConfidenceLabel=",
                           kTagConfidence = "ConfidenceTag=";

inline std::string_view cell_of(std::string_view row, Column column) {
  for (int skipped = 0; skipped < column; ++skipped) take_until(row, '\t');
  return trim(take_until(row, '\t'));
}

// The value in a row such as `# key = value`; empty for any other row.
inline std::string_view comment_value(std::string_view row, std::string_view key) {
  if (!starts_with(row, "#")) return {};
  return trim(take_until(row, '=').substr(1)) == key ? trim(row) : std::string_view();
}

// The universal relation of a label such as `nsubj:pass`.
inline std::string_view without_subtype(std::string_view label) { return take_until(label, ':'); }

// The value of one item in a list such as `A=1|B=2`, which is how FEATS and MISC are written.
inline std::string_view item_value(std::string_view items, std::string_view key) {
  while (!items.empty()) {
    std::string_view item = take_until(items, '|');
    if (take_until(item, '=') == key) return trim(item);
  }
  return {};
}

}  // namespace pydfs
