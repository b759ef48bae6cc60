#include "parse/arcs.h"

#include <limits>
#include <numeric>

namespace pydfs {
namespace {

// The word that a tree through the given arcs can always have on top: the given root, or else the
// first word without a given head. 0 if no head is given.
int find_anchor(Span<const int> given) {
  if (given.empty()) return 0;
  const int* root = std::find(given.begin() + 1, given.end(), 0);
  if (root == given.end()) root = std::find(given.begin() + 1, given.end(), kNoHead);
  const bool any = std::any_of(given.begin() + 1, given.end(), [](int h) { return h != kNoHead; });
  return any ? static_cast<int>(root - given.begin()) : 0;
}

}  // namespace

void Arcs::propose(const Model& model, const Context& context, Span<const int> given) {
  const int words = context.words(), anchor = find_anchor(given);
  const bool root_taken = anchor && given[anchor] == 0 && model.style().single_root;
  const uint8_t* classes = context.tag_classes();
  first_.resize(words + 2);
  best_.resize(words + 1);
  heads_.resize(words + 1);
  room_for(open_ranges_, words + 1);
  room_for(open_words_, words);

  int count = 0;
  for (int word = 1; word <= words; ++word) {
    first_[word] = count;
    if (all_.size() < size_t(count + words + 2)) all_.resize(2 * (count + words + 2));
    Part* arcs = all_.data();
    if (anchor && given[word] != kNoHead) {
      arcs[count++] = make_arc(given[word], word);
      continue;
    }
    if (!root_taken) arcs[count++] = make_arc(0, word);
    const int tag = classes[word];
    const int16_t* from_left = model.longest_arcs(tag, false);
    for (int head = std::max(1, word - model.reach(tag, false)); head < word; ++head) {
      arcs[count] = make_arc(head, word);
      count += word - head <= from_left[classes[head]];
    }
    const int16_t* from_right = model.longest_arcs(tag, true);
    for (int head = word + 1, last = std::min(words, word + model.reach(tag, true)); head <= last;
         ++head) {
      arcs[count] = make_arc(head, word);
      count += head - word <= from_right[classes[head]];
    }
    if (anchor && anchor != word && std::none_of(arcs + first_[word], arcs + count, [&](Part a) {
          return a.head() == anchor;
        })) {
      arcs[count++] = make_arc(anchor, word);
    }
  }
  first_[words + 1] = count;

  // Until a group scores it, an arc is a last resort.
  std::fill_n(room_for(leads_, count), count, -kMaxLead);
  std::fill_n(room_for(scores_, count), count, 0);
  room_for(open_, count);
  room_for(open_arcs_, count);
  int place = 0;
  open_word_count_ = 0;
  for (int word = 1; word <= words; ++word) {
    const auto [begin, end] = candidates(word);
    const int open = end - begin > 1 ? end - begin : 0;
    best_[word] = begin;
    heads_[word] = all_[begin].head();
    if (!open) leads_[begin] = kMaxLead;
    std::copy_n(&all_[begin], open, open_.data() + place);
    std::iota(open_arcs_.data() + place, open_arcs_.data() + place + open, begin);
    open_ranges_[word] = {place, place + open};
    place += open;
    if (open) open_words_[open_word_count_++] = static_cast<uint16_t>(word);
  }
  open_count_ = place;
}

Span<const uint16_t> Arcs::open_heads() {
  const size_t positions = heads_.size();
  uint8_t* marks = room_for(is_open_head_, positions);
  std::fill_n(marks, positions, 0);
  for (const Part& arc : open()) marks[arc.head()] = 1;
  uint16_t* heads = room_for(open_heads_, positions);
  size_t count = 0;
  for (size_t word = 0; word < positions; ++word) {
    heads[count] = static_cast<uint16_t>(word);
    count += marks[word];
  }
  return {heads, count};
}

void Arcs::rank() {
  const int32_t* scores = scores_.data();
  const int* arcs = open_arcs_.data();
  int32_t* leads = leads_.data();
  for (const int word : open_words()) {
    const auto [begin, end] = open_ranges_[word];
    int best = begin;
    int32_t top = scores[begin], second = std::numeric_limits<int32_t>::min();
    for (int place = begin + 1; place < end; ++place) {
      const int32_t score = scores[place];
      second = std::max(second, std::min(top, score));
      best += (place - best) & -int{score > top};
      top = std::max(top, score);
    }
    for (int place = begin; place < end; ++place) {
      leads[arcs[place]] = std::max(scores[place] - top, -kMaxLead);
    }
    leads[arcs[best]] = std::min(top - second, kMaxLead);
    set_best(word, best);
  }
}

void Arcs::to_graph(Graph<int32_t>& graph, std::vector<int>& arc_of) const {
  graph.reset(words());
  arc_of.clear();
  for (int word = 1; word <= words(); ++word) {
    const auto [begin, end] = open_ranges_[word];
    if (begin == end) add_to(graph, arc_of, best_[word]);
    for (int place = begin; place < end; ++place) add_to(graph, arc_of, open_arcs_[place]);
  }
}

}  // namespace pydfs
