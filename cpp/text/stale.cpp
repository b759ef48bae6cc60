#include "text/stale.h"

#include <algorithm>

#include "text/rows.h"

namespace pydfs {
namespace {

void remove_misc_item(Document& document, size_t word, std::string_view start) {
  std::string_view rest = document.misc[word];
  if (rest.size() < start.size() || rest == kNoSpaceAfter || rest.find(start) == rest.npos) return;
  std::string kept;
  while (!rest.empty()) {
    const std::string_view item = take_until(rest, '|');
    if (!starts_with(item, start)) kept.append(kept.empty() ? "" : "|").append(item);
  }
  document.misc.set(word, document.store.keep(kept));
}

void remove_misc_items(Document& document, std::string_view start) {
  for (size_t word = 0; word < document.misc.size(); ++word) {
    remove_misc_item(document, word, start);
  }
}

void forget_arc(Document& document, size_t word) {
  document.heads[word] = kNoHead;
  document.labels[word] = {};
  if (word < document.confidences.size()) document.confidences.set(word, kNoConfidence);
  if (word < document.label_confidences.size()) document.label_confidences.set(word, kNoConfidence);
  for (const auto key : {kHeadConfidence, kLabelConfidence}) remove_misc_item(document, word, key);
  remove_misc_item(document, word, "Rival=");
}

bool has_arc(std::string_view deps, int head, std::string_view label) {
  while (!deps.empty()) {
    std::string_view arc = take_until(deps, '|');
    if (to_number(take_until(arc, ':')) == head && without_subtype(arc) == without_subtype(label)) {
      return true;
    }
  }
  return false;
}

}  // namespace

void OldTrees::remove(Document& document, bool keep_heads) {
  heads_.assign(document.heads.begin(), document.heads.begin() + document.deps.size());
  labels_.assign(document.labels.begin(), document.labels.begin() + document.deps.size());
  for (const Sentence& sentence : document.sentences) {
    if (!sentence.has_own_comments && !document.has_heads(sentence)) continue;  // fresh from text
    for (size_t word = sentence.first_word; word < sentence.end_word(); ++word) {
      if (!keep_heads || document.heads[word] == kNoHead) forget_arc(document, word);
    }
  }
}

// The graph goes as a whole, since what is left of one need not be connected.
void OldTrees::clear_contradicted_deps(Document& document) const {
  for (const Sentence& sentence : document.sentences) {
    const size_t end = std::min(sentence.end_word(), heads_.size());
    bool contradicted = false;
    for (size_t word = sentence.first_word; word < end && !contradicted; ++word) {
      const int head = document.heads[word];
      const std::string_view label = document.labels[word], deps = document.deps[word];
      const bool unchanged = head == heads_[word] && label == labels_[word];
      contradicted = !unchanged && !deps.empty() && !has_arc(deps, head, label);
    }
    for (size_t word = sentence.first_word; word < end && contradicted; ++word) {
      document.deps.set(word, {});
    }
  }
}

void forget_confidences(Document& document) {
  document.confidences.clear(), document.label_confidences.clear();
  document.tag_confidences.clear();
  for (const auto key : {kHeadConfidence, kLabelConfidence, kTagConfidence})
    remove_misc_items(document, key);
}

void forget_entities(Document& document) {
  document.entities.clear();
  remove_misc_items(document, "NE=");
}

}  // namespace pydfs
