#include "train/text/morpheme_trainer.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>
#include <unordered_map>

#include "morphology/morpheme_segmenter.h"
#include "text/unicode.h"
#include "train/common/string_index.h"
#include "train/common/tables.h"

namespace pydfs {
namespace {

using MorphemePiece = MorphemeSegmenter::Piece;

struct AlignedPiece {
  std::string_view copied, letters, rewritten;
};

// Morphemes that are spelled as in the form are taken from both ends, and one rule gives the rest.
std::vector<AlignedPiece> align_morphemes(std::string_view form, std::string_view lemma) {
  std::vector<std::string_view> morphemes;
  for (std::string_view rest = lemma; !rest.empty();) morphemes.push_back(take_morpheme(rest));
  size_t first = 0, end = morphemes.size(), from = 0, to = form.size();
  while (first < end && starts_with(form.substr(from), morphemes[first]))
    from += morphemes[first++].size();
  while (first < end && ends_with(form.substr(from, to - from), morphemes[end - 1]))
    to -= morphemes[--end].size();
  // A rule needs both letters and morphemes, so it may take in a neighbour.
  if ((first == end) != (from == to)) {
    if (end < morphemes.size()) {
      to += morphemes[end++].size();
    } else if (first > 0) {
      from -= morphemes[--first].size();
    }
  }
  std::vector<AlignedPiece> pieces;
  for (size_t at = 0; at < first; ++at) pieces.push_back({morphemes[at], {}, {}});
  if (first < end && from < to) {
    const std::string_view letters = form.substr(from, to - from);
    const size_t start = morphemes[first].data() - lemma.data();
    const std::string_view wanted = lemma.substr(
        start, morphemes[end - 1].data() + morphemes[end - 1].size() - morphemes[first].data());
    size_t shared = previous_char(letters, letters.size());
    while (shared > 0 &&
           (shared >= morphemes[first].size() || !starts_with(wanted, letters.substr(0, shared))))
      shared = previous_char(letters, shared);
    pieces.push_back({letters.substr(0, shared), letters.substr(shared), wanted.substr(shared)});
  }
  for (size_t at = end; at < morphemes.size(); ++at) pieces.push_back({morphemes[at], {}, {}});
  return pieces;
}

uint32_t rank_of(size_t count) {
  uint32_t rank = 0;
  for (; count > 0 && rank < MorphemeCounts::kMost; count /= 2) ++rank;
  return rank;
}

using MorphemeTypes = std::set<std::pair<std::string_view, std::string_view>>;  // forms and lemmas

// The treebank's spelling of a rule comes first, so an analyser's needs more support.
std::string morpheme_rules(const MorphemeTypes& types, const Lexicon& lexicon) {
  constexpr size_t kTreebankVotes = 8, kMinVotes = 2, kMaxRulesForLetters = 6;
  std::map<std::string, std::map<std::string, size_t>> votes;
  const auto vote = [&](std::string_view form, std::string_view lemma, size_t count) {
    for (const auto& [copied, letters, rewritten] : align_morphemes(form, lemma)) {
      if (!letters.empty() && count_chars(letters) <= MorphemeSegmenter::kMaxRuleLetters)
        votes[std::string(letters)][std::string(rewritten)] += count;
    }
  };
  for (const auto& [form, lemma] : types) vote(form, lemma, kTreebankVotes);
  for (const auto& [form, lemma, upos] : lexicon) vote(form, lemma, 1);
  std::string lines;
  for (const auto& [letters, counts] : votes) {
    const std::vector<std::string> ranked = most_frequent_first(counts);
    size_t total = 0;
    for (const auto& entry : counts) total += entry.second;
    for (size_t at = 0; at < std::min(ranked.size(), kMaxRulesForLetters); ++at) {
      const size_t count = counts.at(ranked[at]);
      if (count < kMinVotes || 100 * count < total ||
          (letters + ranked[at]).find_first_of("\t\r\n") != std::string::npos)
        continue;
      const uint32_t rank =
          3 * ((rank_of(count) + 1) / 2) + (2 * count > total) + (8 * count > total);
      lines += letters + '\t' + ranked[at] + '\t' + std::to_string(rank) + '\n';
    }
  }
  return lines;
}

std::vector<int32_t> morpheme_counts(const MorphemeTypes& types, const Lexicon& lexicon) {
  std::map<uint32_t, std::array<size_t, MorphemeCounts::kFields>> counts;
  for (const auto& [form, lemma, upos] : lexicon) {
    bool is_first = true;
    for (std::string_view rest = lemma; !rest.empty(); is_first = false) {
      auto& own = counts[form_atom(take_morpheme(rest))];
      ++own[MorphemeCounts::kListed];
      own[MorphemeCounts::kListedAsVerbStem] += is_first && (upos == "VERB" || upos == "ADJ");
      own[MorphemeCounts::kListedFirst] += is_first;
      own[MorphemeCounts::kListedLast] += !is_first;
    }
  }
  for (const auto& [form, lemma] : types) {
    std::set<uint32_t> atoms;
    for (std::string_view rest = lemma; !rest.empty();)
      atoms.insert(form_atom(take_morpheme(rest)));
    for (const uint32_t atom : atoms) ++counts[atom][MorphemeCounts::kTreebankTypes];
  }
  CompactTable::Entries entries;
  for (const auto& [atom, own] : counts) {
    auto bits = static_cast<uint32_t>(std::min<size_t>(own.back(), MorphemeCounts::kMost));
    for (size_t field = own.size() - 1; field-- > 0;)
      bits = bits << MorphemeCounts::kBits | rank_of(own[field]);
    entries.emplace_back(atom, bits);
  }
  // Those of the treebank come first, so that no false match hides one.
  std::stable_sort(entries.begin(), entries.end(),
                   [](auto& a, auto& b) { return a.second > b.second; });
  return CompactTable::build(entries);
}

std::vector<int32_t> xpos_parts(const std::vector<WordType>& types) {
  StringIndex parts;
  parts.add("");
  std::map<uint32_t, int32_t> by_tag;
  for (const WordType& type : types) {
    const std::string_view xpos = type.xpos;
    const int first = parts.add(xpos.substr(0, xpos.find('+')));
    const int last = parts.add(xpos.substr(xpos.rfind('+') + 1));
    if (parts.size() < 1 << 15) by_tag[type.tag.tag] = first << 15 | last;
  }
  return HashTable::build(by_tag);
}

// The numbers of the right pieces from the last to the first, or none if the lattice lacks one.
std::vector<size_t> right_path(const std::vector<MorphemePiece>& pieces, const WordType& type) {
  std::vector<size_t> path;
  size_t start = 0;
  for (const AlignedPiece& wanted : align_morphemes(type.lower_form, type.lower_lemma)) {
    const size_t end = start + wanted.copied.size() + wanted.letters.size();
    const auto found = std::find_if(pieces.begin(), pieces.end(), [&](const MorphemePiece& one) {
      return one.start == start && one.end == end && one.copied == wanted.copied &&
             one.rewritten == wanted.rewritten;
    });
    if (found == pieces.end()) return {};
    path.insert(path.begin(), found - pieces.begin());
    start = end;
  }
  return start == type.lower_form.size() ? path : std::vector<size_t>();
}

// An averaged perceptron. Features are dropped at random, so that it learns to rely on the general
// ones too, which are all that a new word has.
class PathPerceptron {
 public:
  void learn(const std::vector<MorphemePiece>& pieces, const std::vector<size_t>& right,
             uint32_t seed) {
    constexpr uint32_t kDropOneIn = 4;
    const auto is_dropped = [&](uint32_t feature) {
      return (small_atom(feature ^ seed) >> 8) % kDropOneIn == 0;
    };
    const auto weigh = [&](Span<const uint32_t> features) {
      int sum = 0;
      for (const uint32_t feature : features)
        sum += is_dropped(feature) ? 0 : weights_[feature & kMask];
      return sum;
    };
    const std::vector<size_t> found = MorphemeSegmenter::best_path(pieces, weigh);
    ++steps_;
    if (found == right) return;
    const auto update = [&](const std::vector<size_t>& path, int change) {
      const auto add = [&](uint32_t feature) {
        if (is_dropped(feature)) return;
        weights_[feature & kMask] += change, timed_changes_[feature] += change * steps_;
        totals_[feature] += change;
      };
      for (size_t at = 0; at < path.size(); ++at) {
        for (const uint32_t feature : pieces[path[at]].features) add(feature);
        if (at > 0) add(MorphemeSegmenter::link(pieces[path[at]], pieces[path[at - 1]]));
      }
    };
    update(right, 1), update(found, -1);
  }

  std::vector<int32_t> table() const {
    constexpr int64_t kUnit = 16;
    constexpr int64_t kNegligibleWeight = 8;
    std::vector<std::pair<int64_t, uint32_t>> kept;
    for (const auto& [feature, total] : totals_) {
      const int64_t weight = kUnit * (total * steps_ - timed_changes_.at(feature)) / steps_;
      if (std::abs(weight) > kNegligibleWeight) kept.emplace_back(weight, feature);
    }
    std::sort(kept.begin(), kept.end(), [](auto& a, auto& b) {
      return std::pair(std::abs(a.first), a.second) > std::pair(std::abs(b.first), b.second);
    });
    constexpr int64_t kLargest = MorphemeSegmenter::kZeroWeight - 1;
    CompactTable::Entries entries;
    for (const auto& [weight, feature] : kept)
      entries.emplace_back(
          feature, MorphemeSegmenter::kZeroWeight + std::clamp(weight, -kLargest, kLargest));
    return CompactTable::build(entries);
  }

 private:
  static constexpr uint32_t kMask = (1 << 23) - 1;

  std::vector<int16_t> weights_ = std::vector<int16_t>(kMask + 1);
  std::unordered_map<uint32_t, int64_t> totals_, timed_changes_;
  int64_t steps_ = 0;
};

}  // namespace

bool has_morpheme_chains(const std::vector<WordType>& types) {
  const auto is_chain = [](const WordType& type) {
    return type.lemma.find('+', 1) != type.lemma.npos && type.form.find('+') == type.form.npos;
  };
  return 5 * static_cast<size_t>(std::count_if(types.begin(), types.end(), is_chain)) >
         types.size();
}

Archive train_morpheme_segmenter(const std::vector<WordType>& types, const Lexicon& lexicon) {
  constexpr int kEpochs = 8;
  constexpr uint32_t kUntaggedOneIn = 4;
  MorphemeTypes distinct;
  std::vector<const WordType*> examples;
  for (const WordType& type : types) {
    if (distinct.insert({type.lower_form, type.lower_lemma}).second) examples.push_back(&type);
  }
  Archive archive;
  archive.put("morphemes.rules", morpheme_rules(distinct, lexicon));
  archive.put("morphemes.counts", morpheme_counts(distinct, lexicon));
  archive.put("morphemes.tags", xpos_parts(types));
  archive.put("morphemes.weights", CompactTable::build({}));
  const MorphemeSegmenter segmenter(archive);
  PathPerceptron perceptron;
  std::mt19937 random;
  for (int epoch = 0; epoch < kEpochs; ++epoch) {
    for (size_t at = 1; at < examples.size(); ++at)
      std::swap(examples[at], examples[random() % (at + 1)]);
    for (const WordType* type : examples) {
      // The tagger errs where the word is hard, so its tags must not be trusted as the treebank's
      // can.
      MorphemeSegmenter::TagParts tag = segmenter.parts_of(type->tag);
      if (random() % kUntaggedOneIn == 0) tag.first = tag.last = 0;
      const auto pieces = segmenter.lattice(type->lower_form, tag, type->lower_lemma);
      const std::vector<size_t> right = right_path(pieces, *type);
      if (!right.empty()) perceptron.learn(pieces, right, static_cast<uint32_t>(random()));
    }
  }
  archive.put("morphemes.weights", perceptron.table());
  return archive;
}

}  // namespace pydfs
