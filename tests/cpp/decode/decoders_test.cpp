// Every decoder against a listing of all trees.
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <random>

#include "check.h"
#include "decode/chu_liu_edmonds.h"
#include "decode/eisner.h"
#include "decode/hill_climb.h"
#include "decode/settled_leaves.h"
#include "decode/tree_check.h"
#include "decode/vine.h"

using namespace pydfs;
using IntGraph = Graph<int32_t>;
using Ints = std::vector<int>;

namespace {

constexpr int32_t kNone = kImpossible<int32_t>;

bool is_tree(const Ints& heads, bool projective, bool single_root) {
  const int words = static_cast<int>(heads.size()) - 1;
  if (single_root && std::count(heads.begin() + 1, heads.end(), 0) != 1) return false;
  for (int a = 1; a <= words; ++a) {
    int above = a;
    for (int step = 0; step < words && above != 0; ++step) above = heads[above];
    if (above != 0) return false;
    const auto [left, right] = std::minmax(a, heads[a]);
    for (int b = 1; b <= words && projective; ++b) {
      const auto [from, to] = std::minmax(b, heads[b]);
      if (left < from && from < right && right < to) return false;
    }
  }
  return true;
}

Ints heads_of(const IntGraph& graph, const Ints& tree) {
  Ints heads{0};
  for (int word = 1; word <= graph.words; ++word) heads.push_back(graph.arcs[tree[word]].head);
  return heads;
}

bool is_between(int word, int a, int b) { return std::min(a, b) < word && word < std::max(a, b); }

IntGraph random_graph(std::mt19937& random, bool siblings) {
  IntGraph graph;
  graph.reset(1 + random() % 6);
  const unsigned density = 40 + random() % 60, spread = random() % 2 ? 5 : 2000;
  const auto score = [&] { return static_cast<int32_t>(random() % spread - spread / 2); };
  for (int word = 1; word <= graph.words; ++word) {
    for (int head = 0; head <= graph.words; ++head) {
      if (head != word && random() % 100 < density) graph.arcs.push_back({head, word, score()});
    }
  }
  if (!siblings) return graph;
  for (const auto& arc : graph.arcs) {
    graph.first_sibling.push_back(static_cast<int>(graph.siblings.size()));
    graph.siblings.push_back({kNoArc, score()});
    for (int inner = 0; inner < graph.size(); ++inner) {
      const auto& other = graph.arcs[inner];
      if (other.head == arc.head && is_between(other.modifier, arc.head, arc.modifier)) {
        graph.siblings.push_back({inner, score()});
      }
    }
  }
  graph.first_sibling.push_back(static_cast<int>(graph.siblings.size()));
  return graph;
}

int32_t total(const IntGraph& graph, const Ints& tree) {
  int32_t sum = 0;
  for (int word = 1; word <= graph.words; ++word) {
    const int arc = tree[word], head = graph.arcs[arc].head, step = head < word ? -1 : 1;
    sum += graph.arcs[arc].score;
    if (!graph.second_order()) continue;
    int inner = word + step;
    while (inner != head && graph.arcs[tree[inner]].head != head) inner += step;
    for (int at = graph.first_sibling[arc]; at < graph.first_sibling[arc + 1]; ++at) {
      const auto& sibling = graph.siblings[at];
      if (sibling.inner == (inner == head ? kNoArc : tree[inner])) sum += sibling.score;
    }
  }
  return sum;
}

// Calls `visit` with every choice of one arc for each word.
void for_each_choice(const IntGraph& graph, const std::function<void(const Ints&)>& visit) {
  Ints tree(graph.words + 1, kNoArc);
  const std::function<void(int)> choose = [&](int word) {
    if (word > graph.words) return visit(tree);
    for (int arc = 0; arc < graph.size(); ++arc) {
      if (graph.arcs[arc].modifier == word) tree[word] = arc, choose(word + 1);
    }
  };
  choose(1);
}

// The best tree through each arc.
Ints best_through(const IntGraph& graph, bool projective, bool single_root) {
  Ints best(graph.arcs.size(), kNone);
  for_each_choice(graph, [&](const Ints& tree) {
    if (!is_tree(heads_of(graph, tree), projective, single_root)) return;
    const int32_t score = total(graph, tree);
    for (int word = 1; word <= graph.words; ++word)
      best[tree[word]] = std::max(best[tree[word]], score);
  });
  return best;
}

template <class Decoder>
void check_decoder(bool projective, bool siblings) {
  std::mt19937 random(7);
  Decoder decoder;
  int with_tree = 0;
  for (int round = 0; round < 800; ++round) {
    const IntGraph graph = random_graph(random, siblings);
    const bool single_root = round % 2;
    Ints best = best_through(graph, projective, single_root), tree;
    best.push_back(kNone);
    const int32_t wanted = *std::max_element(best.begin(), best.end());
    CHECK(decoder.decode(graph, single_root, tree) == (wanted != kNone));
    if (wanted == kNone) continue;
    ++with_tree;
    CHECK(is_tree(heads_of(graph, tree), projective, single_root));
    CHECK(total(graph, tree) == wanted);
  }
  CHECK(with_tree > 400 && with_tree < 780);
}

}  // namespace

TEST(eisner_is_exact) { check_decoder<Eisner<int32_t>>(true, false); }
TEST(second_order_eisner_is_exact) { check_decoder<Eisner<int32_t>>(true, true); }
TEST(chu_liu_edmonds_is_exact) { check_decoder<ChuLiuEdmonds<int32_t>>(false, false); }

TEST(settled_leaves_change_no_tree_even_among_ties) {
  std::mt19937 random(11);
  Eisner<int32_t> eisner;
  SettledLeaves<int32_t> leaves;
  int trees = 0, survives = 0;
  for (int round = 0; round < 6000; ++round) {
    IntGraph graph;
    graph.reset(1 + random() % 12);
    for (int word = 1; word <= graph.words; ++word) {
      const int near = word == graph.words || random() % 4 ? word - 1 : word + 1;
      const bool is_open = random() % 2;
      for (int head = 0; head <= graph.words; ++head) {
        if (head == near || (is_open && head != word && random() % 3 == 0))
          graph.arcs.push_back({head, word, static_cast<int32_t>(random() % 3)});
      }
    }
    Ints whole, tree;
    const IntGraph& rest = leaves.remove_from(graph);
    const bool found = eisner.decode(graph, round % 2, whole);
    CHECK(eisner.decode(rest, round % 2, tree) == found);
    if (!found) continue;
    leaves.put_back(tree);
    CHECK(tree == whole);
    ++trees, survives += graph.words - rest.words;
  }
  CHECK(trees > 1000 && survives > 1000);
}

TEST(max_marginals_are_exact) {
  std::mt19937 random(8);
  Eisner<int32_t> eisner;
  for (int round = 0; round < 400; ++round) {
    const IntGraph graph = random_graph(random, false);
    Ints tree, marginals;
    if (!eisner.decode(graph, round % 2, tree)) continue;
    eisner.max_marginals(marginals);
    CHECK(marginals == best_through(graph, true, round % 2));
  }
}

TEST(hill_climbing_ends_where_no_change_of_head_gains) {
  std::mt19937 random(9);
  int crossing = 0;
  for (int round = 0; round < 800; ++round) {
    const IntGraph graph = random_graph(random, true);
    const bool single_root = round % 2;
    Ints tree;
    if (!Eisner<int32_t>().decode(graph, single_root, tree)) continue;
    const int32_t start = total(graph, tree);
    HillClimb<int32_t>().improve(graph, single_root, tree);
    CHECK(is_tree(heads_of(graph, tree), false, single_root) && total(graph, tree) >= start);
    crossing += !is_tree(heads_of(graph, tree), true, single_root);
    for (int arc = 0; arc < graph.size(); ++arc) {
      Ints moved = tree;
      moved[graph.arcs[arc].modifier] = arc;
      CHECK(!is_tree(heads_of(graph, moved), false, single_root) ||
            total(graph, moved) <= total(graph, tree));
    }
  }
  CHECK(crossing > 50);
}

TEST(tree_check_agrees_with_the_definition) {
  std::mt19937 random(10);
  TreeCheck check;
  for (int round = 0; round < 60; ++round) {
    const IntGraph graph = random_graph(random, false);
    for_each_choice(graph, [&](const Ints& tree) {
      const Ints heads = heads_of(graph, tree);
      for (int style = 0; style < 4; ++style) {
        CHECK(check(heads, style & 1, style & 2) == is_tree(heads, style & 1, style & 2));
      }
    });
  }
}

// A vine is a projective forest of short arcs, whose roots and spines take the far indices.
TEST(vine_max_marginals_are_exact) {
  using Chart = VineChart;
  std::mt19937 random(11);
  for (int round = 0; round < 18; ++round) {
    IntGraph graph;
    graph.reset(1 + round % 6);
    Ints scores(graph.words * Chart::kIndices), wanted(scores.size(), kNone);
    for (int& score : scores) score = static_cast<int>(random() % 200) - 100;
    for (int word = 1; word <= graph.words; ++word) {
      for (int index : {Chart::kFarHeadLeft, Chart::kFarHeadRight, Chart::kRootHead}) {
        graph.arcs.push_back({0, word, Chart::at(word, index)});
      }
      for (int head = std::max(1, word - Chart::kBand);
           head <= std::min(graph.words, word + Chart::kBand); ++head) {
        if (head != word)
          graph.arcs.push_back({head, word, Chart::at(word, Chart::short_arc(head, word))});
      }
    }
    for_each_choice(graph, [&](const Ints& tree) {
      const Ints heads = heads_of(graph, tree);
      if (!is_tree(heads, true, false)) return;
      Ints optional;
      int32_t sum = 0;
      for (int word = 1; word <= graph.words; ++word) {
        sum += scores[graph.arcs[tree[word]].score];
        bool covered = false;
        for (int other = 1; other <= graph.words; ++other) {
          covered |= heads[other] != 0 && is_between(word, other, heads[other]);
        }
        if (covered) continue;
        if (heads[word] == 0 || heads[word] > word)
          optional.push_back(Chart::at(word, Chart::kFarModifierLeft));
        if (heads[word] < word) optional.push_back(Chart::at(word, Chart::kFarModifierRight));
      }
      for (int at : optional) sum += std::max(scores[at], 0);
      for (int at : optional) wanted[at] = std::max(wanted[at], sum + std::min(scores[at], 0));
      for (int word = 1; word <= graph.words; ++word) {
        int& best = wanted[graph.arcs[tree[word]].score];
        best = std::max(best, sum);
      }
    });
    Chart().max_marginals(graph.words, scores);
    CHECK(scores == wanted);
  }
}
