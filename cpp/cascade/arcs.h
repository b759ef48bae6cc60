#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/buffer.h"
#include "base/span.h"
#include "cascade/model.h"
#include "decode/graph.h"
#include "features/context.h"

namespace pydfs {

// An arc's lead is its score minus that of the best other arc into its word. Leads are clipped, so
// that a long sentence's tree cannot overflow a decoder's integers.
constexpr int32_t kMaxLead = 127 * kScoreUnit;

// One word's candidates. Both arrays have room for kVectorSlack more than it can have.
struct CandidateList {
  Part* arcs;
  uint16_t* heads;
  int count;
  int unpruned;  // as many as the widest dictionary would have listed
};

// The candidate arcs of a batch, and which of them pruning has kept. Each has an ID, in the order
// of modifiers.
//
// A word is open while two or more arcs into it are undetermined. Those arcs lie packed by
// modifier, so that a group scores them in one sweep. Other words keep just their best arc.
class Arcs {
 public:
  struct Range {
    int begin, end;
    int size() const { return end - begin; }
  };
  struct List {
    Buffer<Part> parts;
    Buffer<int32_t> scores;
  };

  // `list_heads(sentence, word, list)` appends the arcs into a word from the others of its
  // sentence. For a lone sentence, `given[m]`, unless kNoHead, is m's only head. Most arcs are soon
  // dropped, so until the first `rank` or `filter` they lie in `fresh`, a buffer that batches share
  // so that it stays in the cache.
  template <class ListHeads>
  void propose(Span<const Extent> sentences, Span<const int> given, TreeStyle style, List& fresh,
               ListHeads list_heads);

  int count() const { return count_; }
  // How many would start open with the widest dictionary.
  int unpruned() const { return unpruned_; }
  Range candidates(int word) const { return {words_[word].first, words_[word + 1].first}; }
  int id(const Part& arc) const { return words_[arc.modifier()].first + arc.number(); }
  int head(int arc) const { return candidate_heads_[arc]; }
  // An arc's score less that of its word's best other arc, when it was last ranked.
  int32_t lead(int arc) const { return leads_[arc]; }
  int best(int word) const { return words_[word].best; }
  Span<const int> best_heads() const { return heads_; }
  void set_best(int word, int arc) { heads_[word] = head(words_[word].best = arc); }
  // Gives a word of a finished tree a head that no score chose.
  void overrule(int word, int head) { heads_[word] = head, leads_[best(word)] = -kScoreUnit; }

  Span<const uint16_t> open_words() const { return {open_words_.data(), open_word_count_}; }
  // The places of a word's undetermined arcs in the two lists below; empty unless it is open.
  Range open_range(int word) const { return words_[word].open; }
  Span<const Part> open() const { return {open_, open_count_}; }
  const int32_t* open_scores() const { return scores_; }
  int32_t* open_scores() { return scores_; }

  // Brings leads and best arcs up to date, and drops the arcs that are over `margin` behind.
  void rank(int32_t margin = Thresholds::kOff);

  // Drops the undetermined arcs at places that fail `keep`, which must keep at least one arc of
  // each word.
  template <class Keep>
  void filter(Keep keep);

  // Lists a sentence's arcs still in play, and those that pass `restore`, with its words counted
  // from 1. `arc_of` maps the graph's arcs back.
  template <class Revive>
  void to_graph(Extent sentence, Revive restore, Graph<int32_t>& graph,
                std::vector<int>& arc_of) const;
  void to_graph(Extent sentence, Graph<int32_t>& graph, std::vector<int>& arc_of) const;

 private:
  struct WordArcs {
    int first, best;  // IDs
    Range open;
    uint64_t first_key, second_key;  // while ranking
    int32_t top, floor;
  };

  static int find_anchor(Span<const int> given);
  void open_proposals(Span<const Extent> sentences, List& fresh);
  void rank_in_sweeps(int32_t margin);
  void rank_all_candidates(int32_t margin);
  void use_own_list() { open_ = own_.parts.data(), scores_ = own_.scores.data(); }
  void add_to(Graph<int32_t>& graph, std::vector<int>& arc_of, int root, int word, int arc) const {
    graph.arcs.push_back({head(arc) - root, word - root, std::min(lead(arc), 0)});
    arc_of.push_back(arc);
  }

  Buffer<WordArcs> words_;
  Buffer<int> heads_;
  Buffer<uint16_t> candidate_heads_, open_words_;
  Buffer<int16_t> leads_;
  List own_;
  Part* open_ = nullptr;
  int32_t* scores_ = nullptr;
  int count_ = 0, unpruned_ = 0;
  size_t open_count_ = 0, open_word_count_ = 0;
};

template <class ListHeads>
void Arcs::propose(Span<const Extent> sentences, Span<const int> given, TreeStyle style,
                   List& fresh, ListHeads list_heads) {
  const int anchor = find_anchor(given);
  const bool root_taken = anchor && given[anchor] == 0 && style.single_root;
  heads_.resize(sentences[sentences.size() - 1].last() + 1);
  room_for(words_, heads_.size() + 1);
  room_for(open_words_, heads_.size());

  int total = 0, place = 0;
  open_word_count_ = unpruned_ = 0;
  for (const Extent sentence : sentences) {
    for (int word = sentence.root + 1; word <= sentence.last(); ++word) {
      const size_t most = sentence.words + 1 + kVectorSlack;
      CandidateList list{room_for(fresh.parts, place + most) + place,
                         room_for(candidate_heads_, total + most) + total, 0, 0};
      const auto add = [&](int head) {
        list.arcs[list.count] = make_part(head, word, list.count, distance_code(head, word));
        list.heads[list.count++] = static_cast<uint16_t>(head);
        ++list.unpruned;
      };
      if (anchor && given[word] != kNoHead) {
        add(given[word]);
      } else {
        if (!root_taken) add(sentence.root);
        list_heads(sentence, word, list);
        if (anchor && anchor != word && !std::count(list.heads, list.heads + list.count, anchor))
          add(anchor);
      }
      unpruned_ += list.unpruned > 1 ? list.unpruned : 0;
      const int open = list.count > 1 ? list.count : 0;
      words_[word] = {total, total, {place, place + open}, 0, 0, 0, 0};
      heads_[word] = list.heads[0];
      total += list.count, place += open;
      open_words_[open_word_count_] = static_cast<uint16_t>(word);
      open_word_count_ += open != 0;
    }
    words_[sentence.last() + 1].first = total;
  }
  count_ = total;
  open_count_ = place;
  open_proposals(sentences, fresh);
}

template <class Keep>
void Arcs::filter(Keep keep) {
  Part* parts = room_for(own_.parts, open_count_);
  int32_t* scores = room_for(own_.scores, open_count_);
  int kept = 0;
  size_t still_open = 0;
  for (const uint16_t word : open_words()) {
    const auto [begin, end] = open_range(word);
    const int start = kept;
    for (int place = begin; place < end; ++place) {
      const bool survives = keep(word, place);
      parts[kept] = open_[place];
      scores[kept] = scores_[place];
      kept += survives;
    }
    // With one arc left, that is the best; otherwise the best is kept, or ranked again later.
    const bool open = kept - start > 1;
    set_best(word, open ? best(word) : id(parts[start]));
    kept = open ? kept : start;
    words_[word].open = {start, kept};
    open_words_[still_open] = word;
    still_open += open;
  }
  use_own_list();
  open_count_ = kept;
  open_word_count_ = still_open;
}

template <class Revive>
void Arcs::to_graph(Extent sentence, Revive restore, Graph<int32_t>& graph,
                    std::vector<int>& arc_of) const {
  graph.reset(sentence.words);
  arc_of.clear();
  for (int word = sentence.root + 1; word <= sentence.last(); ++word) {
    auto [place, end] = open_range(word);
    const int settled = place == end ? best(word) : kNoArc;
    for (auto [arc, last] = candidates(word); arc < last; ++arc) {
      const bool open = place < end && id(open_[place]) == arc;
      place += open;
      if (open || arc == settled || restore(word, arc)) {
        add_to(graph, arc_of, sentence.root, word, arc);
      }
    }
  }
}

}  // namespace pydfs
