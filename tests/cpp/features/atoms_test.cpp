// Tree and arc atoms, kept up step by step in bit sets, against plain loops over the heads.
#include "check.h"
#include "features/context.h"
#include "samples.h"

using namespace pydfs;

namespace {

// The second sentence of a context, so that positions are not IDs.
struct Case {
  Context context;
  Extent sentence;
  std::vector<WordCode> words;
  std::vector<int> heads;

  int tag(int word) const { return context.tag_classes()[word]; }
  std::vector<int> children(int head, int step) const {
    std::vector<int> nearest_first;
    for (int word = head + step; word > sentence.root && word <= sentence.last(); word += step) {
      if (heads[word] == head && std::abs(word - head) <= Context::kChildReach) {
        nearest_first.push_back(word);
      }
    }
    return nearest_first;
  }
};

uint32_t plain_sibling(const Case& c, const Part& arc, bool inner) {
  const int step = arc.head() < arc.modifier() ? 1 : -1;
  int found = 0;
  for (const int child : c.children(arc.head(), step)) {
    const int beyond = (child - arc.modifier()) * step;
    if (inner && beyond < 0) found = c.tag(child);
    if (!inner && beyond > 0) return c.tag(child);
  }
  return found;
}

uint32_t plain_crossing(const Case& c, const Part& arc) {
  const auto [left, right] = std::minmax(arc.word[0], arc.word[1]);
  uint32_t value = 0;
  for (int word = left + 1; word < right; ++word) {
    std::vector<int> linked = c.children(word, -1);
    for (const int child : c.children(word, 1)) linked.push_back(child);
    if (c.heads[word] != c.sentence.root) linked.push_back(c.heads[word]);
    for (const int other : linked) {
      if (other < left) value |= left == arc.head() ? 2 : 1;
      if (other > right) value |= right == arc.head() ? 2 : 1;
    }
  }
  return value;
}

uint32_t plain_count(const Case& c, const Part& arc, int like) {
  const auto kind = [&](int word) { return std::clamp(c.tag(word), 1, kBetweenClasses); };
  uint32_t count = 0;
  for (size_t word = arc.left() + 1; word < arc.right(); ++word) count += kind(word) == kind(like);
  return std::min(count, 3u);
}

uint32_t plain_agreement(const Case& c, const Part& arc) {
  if (arc.head() == c.sentence.root) return 0;
  uint32_t value = 0;
  for (int feature = 0; feature < kAgreementFeatures; ++feature) {
    const auto of = [&](int word) {
      return c.words[word - c.sentence.root - 1].agreement >> 8 * feature & 0xFF;
    };
    const uint32_t head = of(arc.head()), word = of(arc.modifier());
    const uint32_t digit = !head || !word ? 0 : head == word ? 1 : 2;
    value += digit * (feature == 0 ? 9 : feature == 1 ? 3 : 1);
  }
  return value;
}

// Moves a few heads at a time, and calls `check` after each move.
template <class Check>
void with_cases(Check check) {
  std::mt19937 random(8);
  Case c;
  for (const int size : {2, 90, 7, 20}) {
    const std::vector<WordCode> before = random_words(random, 3);
    c.words = random_words(random, size);
    const std::vector<Span<const WordCode>> both{before, c.words};
    c.context.load_all(both, hashed().tags());
    c.sentence = c.context.sentences()[1];
    c.heads.assign(c.sentence.last() + 1, 0);
    for (int round = 0; round < 4; ++round) {
      for (int word = 1; word <= size; ++word) {
        if (round > 0 && random() % 4) continue;
        c.heads[c.sentence.root + word] =
            c.sentence.root + (word + 1 + random() % size) % (size + 1);
      }
      c.context.read_tree(c.heads);
      check(c);
    }
  }
}

}  // namespace

TEST(arc_atoms_are_what_plain_loops_find) {
  with_cases([](const Case& c) {
    for (int word = c.sentence.root + 1; word <= c.sentence.last(); ++word) {
      for (int head = c.sentence.root; head <= c.sentence.last(); ++head) {
        if (head == word) continue;
        const Part arc = make_arc(head, word);
        const auto atom = [&](ArcAtom which) {
          uint32_t value;
          c.context.arc_atom(which, {&arc, 1}, &value);
          return value;
        };
        CHECK(atom(kAtomInnerSibling) == plain_sibling(c, arc, true));
        CHECK(atom(kAtomOuterSibling) == plain_sibling(c, arc, false));
        CHECK(atom(kAtomCrossing) == plain_crossing(c, arc));
        CHECK(atom(kAtomBetweenHeadTags) == plain_count(c, arc, head));
        CHECK(atom(kAtomBetweenModTags) == plain_count(c, arc, word));
        CHECK(atom(kAtomAgreement) == plain_agreement(c, arc));
      }
    }
  });
}

TEST(tree_atoms_do_not_depend_on_earlier_trees_or_other_sentences) {
  with_cases([](const Case& c) {
    std::vector<int> heads(c.sentence.words + 1);
    for (int word = 1; word <= c.sentence.words; ++word) {
      heads[word] = c.heads[c.sentence.root + word] - c.sentence.root;
    }
    Context alone;
    alone.load(c.words, hashed().tags());
    alone.read_tree(heads);
    for (int word = 1; word <= c.sentence.words; ++word) {
      const int position = c.sentence.root + word;
      const uint32_t* atoms = c.context.atoms(position);
      CHECK(std::equal(atoms, atoms + kWordAtoms, alone.atoms(word)));
      for (const auto& [step, atom] :
           {std::pair{-1, kAtomFirstChildForm}, {1, kAtomLastChildForm}}) {
        const std::vector<int> children = c.children(position, step);
        CHECK(atoms[atom] ==
              (children.empty() ? kRootAtom : c.context.atoms(children.back())[kAtomForm]));
      }
    }
  });
}
