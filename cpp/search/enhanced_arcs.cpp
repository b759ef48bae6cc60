#include "search/enhanced_arcs.h"

#include <set>

#include "text/rows.h"

namespace pydfs::search {
namespace {

// Removes the case marker, conjunction or `xsubj` from a label. A subtype such as `nmod:poss` looks
// like a marker, but an enhanced graph takes its subtypes from the sentence's basic labels.
std::string_view basic_part(std::string_view label,
                            const std::set<std::string_view>& basic_labels) {
  if (ends_with(label, ":xsubj")) return label.substr(0, label.rfind(':'));
  if (starts_with(label, "nsubj")) return label;
  while (!basic_labels.count(label) && label.find(':') != label.npos)
    label = label.substr(0, label.rfind(':'));
  return label;
}

}  // namespace

EnhancedArcs::EnhancedArcs(const Query& query, const Document& document,
                           Span<const Sentence> sentences)
    : first_word_(sentences[0].first_word),
      heads_(sentences.end()[-1].end_word() - first_word_),
      dependents_(heads_.size()) {
  // The query tests words, so each arc becomes two: one with each form of its label.
  Document arcs;
  for (const Sentence& sentence : sentences) {
    const std::set<std::string_view> basic_labels(document.labels.begin() + sentence.first_word,
                                                  document.labels.begin() + sentence.end_word());
    const size_t start = sentence.first_word - first_word_;
    const int words = static_cast<int>(sentence.words);
    for (int id = 1; id <= words; ++id) {
      const auto add = [&](int head, std::string_view label) {
        if (head < 1 || head > words) return;
        heads_[start + id - 1].push_back({head, arcs.labels.size() / 2});
        dependents_[start + head - 1].push_back({id, arcs.labels.size() / 2});
        arcs.labels.insert(arcs.labels.end(), {label, basic_part(label, basic_labels)});
      };
      const size_t word = sentence.first_word + id - 1;
      if (document.deps[word].empty()) add(document.heads[word], document.labels[word]);
      for (std::string_view label : split(document.deps[word], "|")) {
        const int head = to_number(take_until(label, ':'));
        add(head, label);
      }
    }
  }
  arcs.analyses.resize(arcs.labels.size());
  arcs.heads.resize(arcs.labels.size(), kNoHead);
  arcs.sentences.emplace_back().words = static_cast<uint32_t>(arcs.labels.size());
  results_ = query.test_words(arcs, arcs.sentences);
}

}  // namespace pydfs::search
