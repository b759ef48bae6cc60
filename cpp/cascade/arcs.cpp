#include "cascade/arcs.h"

namespace pydfs {

// The word that a tree through the given arcs can always have on top: the given root, or else the
// first word without a given head. 0 if no head is given.
int Arcs::find_anchor(Span<const int> given) {
  if (given.empty()) return 0;
  const int* root = std::find(given.begin() + 1, given.end(), 0);
  if (root == given.end()) root = std::find(given.begin() + 1, given.end(), kNoHead);
  const bool any = std::any_of(given.begin() + 1, given.end(), [](int h) { return h != kNoHead; });
  return any ? static_cast<int>(root - given.begin()) : 0;
}

void Arcs::open_proposals(Span<const Extent> sentences, List& fresh) {
  open_ = fresh.parts.data();
  scores_ = room_for(fresh.scores, open_count_ + kVectorSlack);
  vectorised([&] {
    std::fill_n(scores_, open_count_, 0);
    // Until a stage scores it, an arc is a last resort.
    std::fill_n(room_for(leads_, count_ + kVectorSlack), count_, -kMaxLead);
  });
  if (open_count_ == size_t(count_)) return;
  for (const Extent sentence : sentences) {
    for (int word = sentence.root + 1; word <= sentence.last(); ++word) {
      if (open_range(word).size() == 0) leads_[best(word)] = kMaxLead;
    }
  }
}

void Arcs::to_graph(Extent sentence, Graph<int32_t>& graph, std::vector<int>& arc_of) const {
  graph.reset(sentence.words);
  arc_of.clear();
  for (int word = sentence.root + 1; word <= sentence.last(); ++word) {
    const auto [begin, end] = open_range(word);
    if (begin == end) add_to(graph, arc_of, sentence.root, word, best(word));
    for (int place = begin; place < end; ++place) {
      add_to(graph, arc_of, sentence.root, word, id(open_[place]));
    }
  }
}

}  // namespace pydfs
