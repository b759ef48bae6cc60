// The vector kernels against a plain reading of docs/model-file.md.
#include <random>

#include "base/hash.h"
#include "check.h"
#include "decode/crossing_index.h"
#include "samples.h"
#include "sparse/labeller.h"

using namespace pydfs;

namespace {

uint32_t plain_index(const Template& source, int bits, uint32_t row, const Context& context,
                     const Part& part) {
  const auto atoms_of = [&](Role role) {
    return std::count_if(source.words.begin(), source.words.end(),
                         [&](auto& t) { return t.role == role; });
  };
  const Template::WordTerm* dense = nullptr;
  for (const auto& term : source.words) {
    if (row == 1 && term.atom == kAtomUpos &&
        (!dense || atoms_of(term.role) < atoms_of(dense->role)))
      dense = &term;
  }
  const uint32_t seed = hash_text(source.text);
  uint32_t key = seed, hashed = 0;
  for (const auto& term : source.words) {
    const uint32_t* atoms = context.atoms(part.word[term.role] + term.offset);
    key += &term == dense ? atoms[kAtomTagClass] * source.variants() << (32 - bits)
                          : atoms[term.atom] * (hash_pair(seed, ++hashed) | 1);
  }
  uint32_t index = key >> (32 - bits), step = source.between_tags ? kBetweenClasses : row;
  if (source.between_tags) index -= index % kBetweenClasses;
  for (ArcAtom atom : source.arc_atoms) {
    uint32_t value;
    context.arc_atom(atom, {&part, 1}, &value);
    index += value * step;
    step *= kArcAtomInfo[atom].values;
  }
  return index + part.distance % source.distance_values * step;
}

int32_t plain_score(const Group& group, const Context& context, const Part& part) {
  int32_t total = 0;
  for (const Template& source : group.templates()) {
    const uint32_t index = plain_index(source, group.table_bits(), 1, context, part);
    if (!source.between_tags) total += group.weights()[index];
    for (int tag = 0; tag < kBetweenClasses && source.between_tags; ++tag) {
      const auto [left, right] = std::minmax(part.word[0], part.word[1]);
      bool found = false;
      for (int word = left + 1; word < right; ++word) {
        found |= std::min<int>(context.tag_classes()[word], kBetweenClasses) == tag + 1;
      }
      total += found * group.weights()[index + tag];
    }
  }
  return group.unit() * total;
}

// Runs `check` on random sentences whose context has read random heads.
template <class Check>
void with_sentences(const SparseModel& model, Check check) {
  std::mt19937 random(3);
  Context context;
  for (int words : {1, 2, 30, 9, 17}) {
    const std::vector<WordCode> codes = random_words(random, words);
    std::vector<int> heads(words + 1);
    for (int word = 1; word <= words; ++word)
      heads[word] = (word + 1 + random() % words) % (words + 1);
    context.load(codes, model.tags());
    context.read_tree(heads);
    check(context, heads, random);
  }
}

}  // namespace

TEST(hashes_are_those_of_saved_models) {
  CHECK(hash_text("") == 3544449773u);
  CHECK(hash_text("naïve text, over eight bytes") == 3564826761u);
  CHECK(hash_pair(1, 2) == 3205412401u);
}

TEST(bytes_pack_as_a_loop_packs_them) {
  const std::string bytes = "\xF1\x02\x83\x04\x55\x96\xA7";
  uint64_t packed = 0;
  for (size_t count = 0; count <= bytes.size(); packed = packed << 8 | uint8_t(bytes[count++])) {
    const std::vector<char> exact(bytes.begin(), bytes.begin() + count);  // for the sanitizer
    CHECK(pack_bytes(exact.data(), count) == packed);
  }
}

TEST(a_remembered_form_has_the_atoms_of_a_new_one) {
  std::mt19937 random(7);
  FormEncoder encoder(hashed().tagger()->classes);
  for (int round = 0; round < 30'000; ++round) {
    std::string form;
    for (size_t left = random() % 11; left > 0; --left) form += "aA\0"[random() % 3];
    WordCode remembered{}, fresh{};
    encoder.encode(form, remembered.atoms);
    hashed().tagger()->classes.encode(form, fresh.atoms);
    CHECK(std::equal(fresh.atoms, fresh.atoms + kLexicalAtoms, remembered.atoms));
  }
}

TEST(groups_score_as_the_plain_formula_does) {
  const SparseModel& model = hashed();
  with_sentences(model, [&](const Context& context, auto&, std::mt19937& random) {
    std::vector<Part> parts;
    for (int word = 1; word <= context.last_word(); ++word) {
      for (int head = 0; head <= context.last_word(); ++head) {
        const int sibling = random() % 3 ? 1 + static_cast<int>(random() % context.last_word())
                                         : context.null_position();
        if (head != word)
          parts.push_back(make_part(head, word, sibling, distance_code(head, word)));
      }
    }
    GroupScratch scratch;
    for (GroupKind kind : {kArcGroup, kSiblingGroup, kVineGroup}) {
      for (const Group& group : model.groups(kind)) {
        std::vector<int32_t> scores(parts.size());
        group.score(context, parts, scores.data(), scratch);
        for (size_t i = 0; i < parts.size(); ++i)
          CHECK(scores[i] == plain_score(group, context, parts[i]));
      }
    }
  });
}

TEST(the_labeller_picks_the_highest_plain_sum) {
  const SparseModel& model = hashed();
  Labeller labeller;
  with_sentences(model, [&](const Context& context, const std::vector<int>& heads, auto&) {
    std::vector<int16_t> labels;
    labeller.label(model, context, heads, Thresholds::kOff, labels);
    for (int word = 1; word <= context.last_word(); ++word) {
      const auto label_list =
          model.labels().label_list(context.tag_classes()[word], heads[word], word);
      std::vector<int> sums(label_list.size());
      for (const Group& group : model.groups(kLabelGroup)) {
        for (const Template& source : group.templates()) {
          const uint32_t row =
              plain_index(source, group.table_bits(), model.labels().row_size(kLabelGroup), context,
                          make_arc(heads[word], word));
          for (size_t label = 0; label < label_list.size(); ++label)
            sums[label] += group.unit() * group.weights()[row + label];
        }
      }
      CHECK(labels[word] == label_list[std::max_element(sums.begin(), sums.end()) - sums.begin()]);
    }
  });
}

TEST(a_cover_finds_exactly_the_crossings) {
  std::mt19937 random(4);
  for (int round = 0; round < 200; ++round) {
    CrossingIndex crossings;
    crossings.reset(11);
    std::vector<std::pair<int, int>> arcs;
    for (int count = 0; count < 3; ++count) {
      arcs.push_back(std::minmax({int(random() % 12), int(random() % 12)}));
      crossings.add(arcs.back().second, arcs.back().first);
    }
    for (int a = 0; a < 12; ++a) {
      for (int b = a + 1; b < 12; ++b) {
        bool crossed = false;
        for (auto [l, r] : arcs) crossed |= (l < a && a < r && r < b) || (a < l && l < b && b < r);
        CHECK(crossings.crosses(a, b) == crossed);
      }
    }
  }
}
