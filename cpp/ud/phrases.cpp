#include "ud/phrases.h"

#include <algorithm>

#include "text/rows.h"

namespace pydfs {
namespace {

// Without a limit, the nested phrases of one long sentence could fill a disk.
constexpr int kMaxPhraseReach = 100;  // words on each side of the head

// These belong to the clause or the coordination that a word stands in, and not to its phrase.
constexpr std::string_view kOutsidePhrase =
    " advcl aux case cc conj cop csubj discourse dislocated expl mark nsubj parataxis vocative ";

bool is_outside_phrase(std::string_view label) {
  return kOutsidePhrase.find(" " + std::string(without_subtype(label)) + " ") !=
         kOutsidePhrase.npos;
}

struct WordRange {
  int first, last;
};

// The outermost word of the subtree, to the left or the right, going no further than `limit`.
int edge_of_subtree(const EnhancedGraph& graph, int id, bool leftwards, int limit) {
  while (!graph.children(id).empty() && (leftwards ? id > limit : id < limit)) {
    const int child = leftwards ? graph.children(id).front() : graph.children(id).back();
    if (leftwards ? child > id : child < id) break;
    id = child;
  }
  return leftwards ? std::max(id, limit) : std::min(id, limit);
}

// The phrase grows outwards from its head, until it meets the predicate or the rest of the clause.
WordRange phrase_range(const EnhancedGraph& graph, int head, int predicate) {
  const std::vector<int>& children = graph.children(head);
  const auto right = std::upper_bound(children.begin(), children.end(), head);
  const auto extend = [&](auto child, auto end, bool leftwards) {
    const int limit = leftwards ? head - kMaxPhraseReach : head + kMaxPhraseReach;
    int edge = head;
    for (; child != end && edge != limit; ++child) {
      const std::string_view label = graph.basic_label(*child);
      const int next = edge_of_subtree(graph, *child, leftwards, limit);
      const bool passes_predicate = (head < predicate) != (next < predicate) || next == predicate;
      if (is_outside_phrase(label) || passes_predicate) break;
      if (label != "punct" || next == limit) edge = next;
    }
    return edge;
  };
  return {extend(std::make_reverse_iterator(right), children.rend(), true),
          extend(right, children.end(), false)};
}

std::string spell_range(WordRange range, const Document& document, const Sentence& sentence) {
  const Span<const NonWordLine> lines = document.non_words_of(sentence);
  auto line = std::partition_point(lines.begin(), lines.end(), [&](const NonWordLine& one) {
    return one.words_before + 1 < range.first;
  });
  std::string text;
  for (int id = range.first; id <= range.last; ++id) {
    std::string_view form = document.analyses[sentence.first_word + id - 1].form;
    std::string_view misc = document.misc[sentence.first_word + id - 1];
    for (const int start = id; line != lines.end() && line->words_before < start; ++line) {
      const int last = line->words_before + line->words;
      if (line->kind != NonWordLine::kMultiword || last < start || last > range.last) continue;
      form = cell_of(line->row, kForm), misc = cell_of(line->row, kMisc), id = last;
    }
    text += form;
    if (id < range.last && item_value(misc, "SpaceAfter") != "No") text += ' ';
  }
  return text;
}

// The verb with its auxiliaries, negation and particle, which need not be neighbours.
std::string spell_predicate(const EnhancedGraph& graph, int predicate) {
  const bool is_copula = without_subtype(graph.basic_label(predicate)) == "cop";
  const int head =
      is_copula && graph.basic_head(predicate) ? graph.basic_head(predicate) : predicate;
  std::vector<int> ids{predicate};
  for (const int id : graph.children(head)) {
    const std::string_view label = graph.basic_label(id);
    const bool negates = without_subtype(label) == "advmod" && is_negator(graph.word(id));
    const bool belongs = negates || without_subtype(label) == "aux" || label == "compound:prt";
    if (belongs && ids.size() < kMaxPhraseReach) ids.push_back(id);
  }
  std::sort(ids.begin(), ids.end());
  std::string text;
  for (const int id : ids) text.append(text.empty() ? "" : " ").append(graph.word(id).form);
  return text;
}

}  // namespace

std::array<std::string, 3> phrases_of(const Triple& triple, const EnhancedGraph& graph,
                                      const Document& document, const Sentence& sentence) {
  const auto argument = [&](int id) {
    if (id == 0) return std::string();
    WordRange range = phrase_range(graph, id, triple.predicate);
    while (range.first < id && is_negator(graph.word(range.first)) &&
           without_subtype(graph.basic_label(range.first)) == "advmod" && graph.child(id, "cop")) {
      ++range.first;  // In "is not a city", the predicate has the negation.
    }
    return spell_range(range, document, sentence);
  };
  return {argument(triple.subject), spell_predicate(graph, triple.predicate),
          argument(triple.object)};
}

}  // namespace pydfs
