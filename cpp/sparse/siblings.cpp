#include "sparse/siblings.h"

namespace pydfs {

// Walks from each arc towards its head. A child that has no other arc hides those beyond it.
void SiblingScorer::list_parts(const Context& context, bool single_root, SentenceGraph& choices) {
  Graph<int32_t>& graph = choices.graph;
  const int root = choices.sentence.root;
  by_head_.index(graph);
  const int* listed = by_head_.begin(0);
  room_for(rank_by_head_, graph.arcs.size());
  for (int rank = 0; rank < graph.size(); ++rank) rank_by_head_[listed[rank]] = rank;
  choices_.assign(graph.words + 1, 0);
  for (const auto& arc : graph.arcs) ++choices_[arc.modifier];

  for (int arc = 0; arc < graph.size(); ++arc) {
    const int head = graph.arcs[arc].head, modifier = graph.arcs[arc].modifier;
    const int first = static_cast<int>(graph.siblings.size()), step = head < modifier ? -1 : 1;
    graph.first_sibling.push_back(first);
    const auto add = [&](int inner, int sibling, int from) {
      places_.push_back(static_cast<int>(graph.siblings.size()));
      parts_.push_back(
          make_part(root + head, root + modifier, sibling, distance_code(from, modifier)));
      graph.siblings.push_back({inner, 0});
    };
    bool hidden = false;
    for (int rank = rank_by_head_[arc] + step; !hidden && rank >= 0 && rank < graph.size();
         rank += step) {
      const auto& inner = graph.arcs[listed[rank]];
      const bool same_side = inner.head == head && (inner.modifier < head) == (modifier < head);
      if (!same_side || (head == 0 && single_root)) break;
      add(listed[rank], root + inner.modifier, inner.modifier);
      hidden = choices_[inner.modifier] == 1;
    }
    if (!hidden) add(kNoArc, context.null_position(), head);
    // A part that every tree has needs no score.
    if (choices_[modifier] == 1 && graph.siblings.size() == first + size_t{1}) {
      parts_.pop_back();
      places_.pop_back();
    }
  }
  graph.first_sibling.push_back(static_cast<int>(graph.siblings.size()));
}

// Templates that ignore the head score each pair of siblings once, whoever their head is.
void SiblingScorer::find_pairs(const Context& context) {
  pairs_.clear();
  pair_of_part_.clear();
  pair_by_sibling_.assign(context.last_word() + 1 + kDistanceCodes, -1);
  for (const Part& part : parts_) {
    const int sibling = part.word[kSiblingRole];
    const bool first_child = sibling == context.null_position();
    int& pair = pair_by_sibling_[first_child ? context.last_word() + 1 + part.distance : sibling];
    if (pair < 0 || pairs_[pair].modifier() != part.modifier()) {
      pair = static_cast<int>(pairs_.size());
      pairs_.push_back(part);
    }
    pair_of_part_.push_back(pair);
  }
}

size_t SiblingScorer::score(const SparseModel& model, const Context& context,
                            Span<SentenceGraph> graphs) {
  parts_.clear(), places_.clear(), ends_.clear();
  for (SentenceGraph& choices : graphs) {
    list_parts(context, model.style().single_root, choices);
    ends_.push_back(parts_.size());
  }
  find_pairs(context);
  scores_.assign(parts_.size(), 0);
  pair_scores_.assign(pairs_.size(), 0);
  for (const Group& group : model.groups(kSiblingGroup)) {
    if (group.reads_head()) {
      group.score(context, parts_, scores_.data(), scratch_);
    } else {
      group.score(context, pairs_, pair_scores_.data(), scratch_);
    }
  }
  for (size_t number = 0, part = 0; number < graphs.size(); ++number) {
    for (; part < ends_[number]; ++part) {
      const int32_t score = scores_[part] + pair_scores_[pair_of_part_[part]];
      graphs[number].graph.siblings[places_[part]].score = std::clamp(score, -kMaxLead, kMaxLead);
    }
  }
  return parts_.size();
}

size_t SiblingScorer::count_unpruned(const SparseModel& model, const Context& context,
                                     Extent sentence) {
  const int words = sentence.words;
  const uint8_t* classes = context.tag_classes() + sentence.root;
  const auto pairs = [](size_t children) { return children * (children + 1) / 2; };
  size_t parts = model.style().single_root ? words : pairs(words);
  for (int head = 1; head <= words; ++head) {
    const auto children = [&](int first, int last, bool head_on_right) {
      size_t count = 0;
      for (int word = first; word <= last; ++word) {
        const int16_t* longest = model.dictionary(0).longest_arcs(classes[word], head_on_right);
        count += (head_on_right ? head - word : word - head) <= longest[classes[head]];
      }
      return count;
    };
    parts += pairs(children(1, head - 1, true)) + pairs(children(head + 1, words, false));
  }
  return parts;
}

}  // namespace pydfs
