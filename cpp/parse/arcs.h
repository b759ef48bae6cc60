#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/span.h"
#include "decode/graph.h"
#include "features/context.h"
#include "parse/model.h"

namespace pydfs {

// Leads are clipped, so that a long sentence's tree cannot overflow a decoder's integers.
constexpr int32_t kMaxLead = 128 * kScoreUnit;

// A sentence's candidate arcs and their fates. An arc is known by its place in `all()`.
//
// A word is open while two or more arcs into it are undetermined. Those arcs lie packed by
// modifier, so that a group scores them in one sweep. Other words keep just their best arc.
class Arcs {
 public:
  struct Range {
    int begin, end;
    int size() const { return end - begin; }
  };

  // Every arc that the length dictionary allows. `given[m]`, unless kNoHead, is m's only head.
  void propose(const Model& model, const Context& context, Span<const int> given);

  int words() const { return static_cast<int>(heads_.size()) - 1; }
  Span<const Part> all() const { return {all_.data(), static_cast<size_t>(first_.back())}; }
  Range candidates(int word) const { return {first_[word], first_[word + 1]}; }
  // An arc's score less that of its word's best other arc, when it was last ranked.
  int32_t lead(int arc) const { return leads_[arc]; }
  int best(int word) const { return best_[word]; }
  Span<const int> best_heads() const { return heads_; }

  Span<const uint16_t> open_words() const { return {open_words_.data(), open_word_count_}; }
  Span<const uint16_t> open_heads();
  // The places of a word's undetermined arcs in the three lists below; empty unless it is open.
  Range open_range(int word) const { return open_ranges_[word]; }
  Span<const Part> open() const { return {open_.data(), open_count_}; }
  const int* open_arcs() const { return open_arcs_.data(); }
  const int32_t* open_scores() const { return scores_.data(); }
  int32_t* open_scores() { return scores_.data(); }

  // Brings leads and best arcs up to date with the scores.
  void rank();

  // Drops the undetermined arcs at places that fail `keep`, which must spare one of each word's.
  template <class Keep>
  void filter(Keep keep);

  // Lists the arcs still in play, and those that pass `revive`. `arc_of` maps the graph's back.
  template <class Revive>
  void to_graph(Revive revive, Graph<int32_t>& graph, std::vector<int>& arc_of) const;
  void to_graph(Graph<int32_t>& graph, std::vector<int>& arc_of) const;

 private:
  void set_best(int word, int place) {
    best_[word] = open_arcs_[place];
    heads_[word] = open_[place].head();
  }
  void add_to(Graph<int32_t>& graph, std::vector<int>& arc_of, int arc) const {
    graph.arcs.push_back({all_[arc].head(), all_[arc].modifier(), std::min(leads_[arc], 0)});
    arc_of.push_back(arc);
  }

  std::vector<Part> all_, open_;
  std::vector<int> first_, best_, heads_, open_arcs_;
  std::vector<int32_t> leads_, scores_;
  std::vector<Range> open_ranges_;
  std::vector<uint16_t> open_words_, open_heads_;
  std::vector<uint8_t> is_open_head_;
  size_t open_count_ = 0, open_word_count_ = 0;
};

template <class Keep>
void Arcs::filter(Keep keep) {
  Part* parts = open_.data();
  int* arcs = open_arcs_.data();
  int32_t* scores = scores_.data();
  int kept = 0;
  size_t still_open = 0;
  for (const uint16_t word : open_words()) {
    const auto [begin, end] = open_ranges_[word];
    const int start = kept;
    for (int place = begin; place < end; ++place) {
      const bool spared = keep(word, place);
      parts[kept] = parts[place];
      arcs[kept] = arcs[place];
      scores[kept] = scores[place];
      kept += spared;
    }
    // With one arc left, that is the best; otherwise the best is kept, or ranked again later.
    const bool open = kept - start > 1;
    best_[word] = open ? best_[word] : arcs[start];
    heads_[word] = open ? heads_[word] : parts[start].head();
    kept = open ? kept : start;
    open_ranges_[word] = {start, kept};
    open_words_[still_open] = word;
    still_open += open;
  }
  open_count_ = kept;
  open_word_count_ = still_open;
}

template <class Revive>
void Arcs::to_graph(Revive revive, Graph<int32_t>& graph, std::vector<int>& arc_of) const {
  graph.reset(words());
  arc_of.clear();
  for (int word = 1; word <= words(); ++word) {
    auto [place, end] = open_ranges_[word];
    const int settled = place == end ? best_[word] : kNoArc;
    for (int arc = first_[word]; arc < first_[word + 1]; ++arc) {
      const bool open = place < end && open_arcs_[place] == arc;
      place += open;
      if (open || arc == settled || revive(arc)) add_to(graph, arc_of, arc);
    }
  }
}

}  // namespace pydfs
