#include "train/sparse/lengths.h"

#include <array>

#include "sparse/length_dictionary.h"

namespace pydfs {
namespace {

constexpr int kMaxCountedLength = 60;
// For each later dictionary: the share of candidates that must be right, to be worth scoring.
constexpr double kLeastPrecision[kDictionaries - 1] = {1e-4, 3e-4, 7e-4, 15e-4, 3e-3, 6e-3, 12e-3};

struct Tally {
  uint32_t candidates, right;
};
using ByLength = std::array<Tally, kMaxCountedLength + 1>;

size_t entry_of(const std::vector<int>& classes, int head, int word) {
  return LengthDictionary::row(classes[word], head > word) * kTagClasses + classes[head];
}

std::vector<int> classes_of(Span<const WordCode> words, const TagSet& tags) {
  std::vector<int> classes{0};
  for (const WordCode& word : words) classes.push_back(tags.class_of(word.atoms[kAtomUpos]));
  return classes;
}

// The longest arcs of the treebank, with slack for what was not seen. A teacher's odd mistakes
// would make them all longer.
std::vector<int16_t> widest_dictionary(const Sample& sample, const TagSet& tags) {
  std::vector<int16_t> lengths(LengthDictionary::kSize, 0);
  int arcs = 0;
  for (const Example& example : sample.examples()) {
    if (example.model_labelled) continue;
    const std::vector<int> classes = classes_of(example.words, tags);
    for (int word = 1; word <= example.size(); ++word) {
      const int head = example.heads[word];
      arcs += head != kNoHead;
      if (head <= 0) continue;
      int16_t& longest = lengths[entry_of(classes, head, word)];
      longest = std::max(longest, static_cast<int16_t>(std::abs(head - word)));
    }
  }
  const int slack = 2 + std::min(4, 50'000 / (arcs + 1));
  for (int16_t& length : lengths) length = static_cast<int16_t>(length + length / 4 + slack);
  return lengths;
}

// Every other sentence counts with predicted tags, whose mistakes need room too.
std::vector<ByLength> tally_arcs(const Sample& sample, const TagSet& tags) {
  std::vector<ByLength> tallies(LengthDictionary::kSize);
  bool predicted = false;
  for (const Example& example : sample.examples()) {
    const std::vector<int> classes =
        classes_of((predicted ^= true) ? example.predicted : example.words, tags);
    for (int word = 1; word <= example.size(); ++word) {
      if (example.heads[word] == kNoHead) continue;
      const int last = std::min(example.size(), word + kMaxCountedLength);
      for (int head = std::max(1, word - kMaxCountedLength); head <= last; ++head) {
        Tally& tally = tallies[entry_of(classes, head, word)][std::abs(head - word)];
        ++tally.candidates;
        tally.right += head == example.heads[word];
      }
    }
  }
  return tallies;
}

// The limit at which right arcs outweigh the cost of their rivals by most. A prior of half an arc,
// spread mostly over short lengths, smooths the counts of a small treebank.
int16_t best_limit(const ByLength& tallies, int widest, double least_precision) {
  int best = 1;
  double gain = 0;  // since the best
  for (int length = 2; length <= std::min(widest, kMaxCountedLength); ++length) {
    const auto [candidates, right] = tallies[length];
    gain += right + 0.5 / (length * (length - 1)) - least_precision * candidates;
    if (gain > 0) best = length, gain = 0;
  }
  return static_cast<int16_t>(best);
}

}  // namespace

std::vector<int16_t> learn_length_dictionaries(const Sample& sample, const TagSet& tags) {
  std::vector<int16_t> lengths = widest_dictionary(sample, tags);
  const std::vector<ByLength> tallies = tally_arcs(sample, tags);
  for (const double precision : kLeastPrecision) {
    for (size_t entry = 0; entry < tallies.size(); ++entry) {
      lengths.push_back(best_limit(tallies[entry], lengths[entry], precision));
    }
  }
  return lengths;
}

}  // namespace pydfs
