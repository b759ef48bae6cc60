#include "train/text/compound_trainer.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "morphology/compound_marker.h"
#include "train/common/string_index.h"
#include "train/common/tables.h"

namespace pydfs {
namespace {

constexpr char kPartMark = CompoundMarker::kMark;
constexpr size_t kMinMarkedShare = 50;  // one type in this many

// The offset of the lemma's last part, or 0 if it has only one.
size_t last_part_of(std::string_view lemma) {
  const size_t mark = lemma.rfind(kPartMark);
  return mark == lemma.npos || mark == 0 || mark + 1 == lemma.size() ? 0 : mark + 1;
}

bool has_part_marks(const WordType& type) {
  return last_part_of(type.lower_lemma) > 0 && type.form.find(kPartMark) == type.form.npos;
}

// The form's own spelling of the first parts, with its linking letters, and the last part's lemma.
std::string unmarked_noun(std::string_view form, std::string_view lemma) {
  const size_t last = last_part_of(lemma);
  const std::string_view tail = lemma.substr(last);
  const size_t expected = last - std::count(lemma.begin(), lemma.end(), kPartMark);
  size_t best = std::min(expected, form.size()), longest = 0;
  for (size_t at = std::max<size_t>(expected, 3) - 2; at < form.size(); ++at) {
    const size_t shared =
        std::mismatch(tail.begin(), tail.end(), form.begin() + at, form.end()).first - tail.begin();
    if (shared > longest) best = at, longest = shared;
  }
  while (best < form.size() && is_continuation_byte(form[best])) ++best;
  return std::string(form.substr(0, best)).append(tail);
}

using MarkedLemmas = std::map<std::pair<std::string, uint32_t>, std::string>;

// Logistic regression by stochastic gradient descent, with one example for each boundary of a type.
std::vector<int32_t> learn_boundaries(const MarkedLemmas& lemmas, const LemmaGuesser& guesser) {
  constexpr int kEpochs = 8;
  constexpr double kRate = 0.15, kNegligibleWeight = 0.15;
  std::vector<std::pair<CompoundMarker::Boundary, bool>> examples;
  for (const auto& [word, marked] : lemmas) {
    const size_t last = last_part_of(marked);
    for (const auto& boundary : CompoundMarker::boundaries(guesser, word.first, word.second))
      examples.emplace_back(boundary,
                            last > 0 && word.first.size() - boundary.start == marked.size() - last);
  }
  // The order of their hashes is as good as a shuffle.
  const auto order = [](const auto& one) { return one.first.features[0] + one.first.features[1]; };
  std::stable_sort(examples.begin(), examples.end(),
                   [&](auto& a, auto& b) { return order(a) < order(b); });
  std::map<uint32_t, double> weights;
  for (int epoch = 1; epoch <= kEpochs; ++epoch) {
    for (const auto& [boundary, is_right] : examples) {
      double score = 0;
      for (const uint32_t feature : boundary.features) score += weights[feature];
      const double error = is_right - 1 / (1 + std::exp(-score));
      // The first two features are words, which are rare and so must learn faster.
      for (size_t at = 0; at < boundary.features.size(); ++at)
        weights[boundary.features[at]] += error * (at < 2 ? 2 * kRate : kRate / (2 * epoch));
    }
  }
  CompactTable::Entries entries;
  for (const auto& [feature, weight] : weights) {
    constexpr long kLargest = CompoundMarker::kZeroWeight - 1;
    const long scaled =
        std::clamp(std::lround(weight * CompoundMarker::kWeightUnit), -kLargest, kLargest);
    if (std::abs(weight) > kNegligibleWeight)
      entries.emplace_back(feature, CompoundMarker::kZeroWeight + scaled);
  }
  return CompactTable::build(entries);
}

}  // namespace

bool remove_compound_marks(std::vector<WordType>& types, Archive& archive) {
  if (kMinMarkedShare * std::count_if(types.begin(), types.end(), has_part_marks) < types.size())
    return false;
  size_t verbs = 0, separated = 0;
  std::map<std::string, size_t> particles;
  for (WordType& type : types) {
    const bool is_verb = Dictionary::is_verb(type.tag.upos);
    verbs += is_verb;
    if (!has_part_marks(type)) continue;
    if (!is_verb) {
      type.lower_lemma = unmarked_noun(type.lower_form, type.marked_lemma);
      continue;
    }
    const std::string particle = type.marked_lemma.substr(0, type.marked_lemma.find(kPartMark));
    if (!starts_with(type.lower_form, particle)) {
      type.lemma = type.marked_lemma = type.marked_lemma.substr(last_part_of(type.marked_lemma));
      ++separated, particles[particle] += type.count;
    }
    std::string& lemma = type.lower_lemma = type.marked_lemma;
    lemma.erase(std::remove(lemma.begin(), lemma.end(), kPartMark), lemma.end());
  }
  std::string lines;
  for (const auto& [particle, count] : particles) lines += count > 1 ? particle + '\n' : "";
  if (kMinMarkedShare * separated > verbs) archive.put("compounds.particles", std::move(lines));
  return true;
}

void train_compound_marker(const std::vector<WordType>& types, const LemmaGuesser& guesser,
                           Archive& archive) {
  std::map<std::pair<std::string, uint32_t>, std::map<std::string, size_t>> votes;
  for (const WordType& type : types)
    votes[{type.lower_lemma, Dictionary::word_class(type.tag.upos)}][type.marked_lemma] +=
        type.count;
  MarkedLemmas lemmas;
  for (const auto& [word, counts] : votes) lemmas[word] = most_frequent_first(counts)[0];
  archive.put("compounds.weights", learn_boundaries(lemmas, guesser));

  // A part is marked in the same way as a whole lemma, so the exceptions for short lemmas can
  // change what longer ones get.
  StringIndex edits;
  std::map<uint32_t, int32_t> rules;
  const auto store = [&] {
    std::string text;
    for (const std::string& edit : edits.all()) text += edit;
    archive.put("compounds.edits", std::move(text));
    archive.put("compounds.rules", HashTable::build(rules));
  };
  store();
  for (int round = 0; round < 2; ++round, store()) {
    const CompoundMarker marker(archive);
    for (const auto& [word, marked] : lemmas) {
      const auto& [lemma, kind] = word;
      const std::string edit = Edit::between(lemma, marked);
      if (marker.mark(guesser, lemma, kind) != marked &&
          edit.find_first_of("0123456789\r\t") == edit.npos)
        rules[CompoundMarker::exception_keys(lemma, kind).keys[0]] = edits.add(edit);
    }
  }
}

}  // namespace pydfs
