#include "tokenize/proclitics.h"

#include <algorithm>
#include <limits>

#include "base/strings.h"
#include "features/encoder.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

// The chains are stored commonest first. A real word also occurs behind several of the first few.
constexpr size_t kProbedChains = 6, kMaxChains = 256, kLongestCounted = 7;

}  // namespace

ProcliticModel::ProcliticModel(const Archive& archive)
    : chains_(1), vocabulary_(archive), weights_(archive, "proclitics.weights") {
  const std::string_view lines = archive.text("proclitics.chains");
  for (const std::string_view words : split(lines, "\n")) {
    std::string written;
    for (const std::string_view word : split(words, "\t")) written += word;
    check_model(!written.empty(), "a chain of proclitics is empty");
    chains_.push_back({words, written});
  }
  check_model(find_invalid_utf8(lines) == lines.npos && chains_.size() <= kMaxChains,
              "its proclitics cannot be read");
}

std::vector<ProcliticModel::Candidate> ProcliticModel::candidates(std::string_view token) const {
  WordCode whole, code;
  encode_form(token, whole.atoms);
  const uint32_t whole_frequency = vocabulary_[whole.atoms[kAtomForm]][WordFacts::kFrequency];
  std::vector<Candidate> found;
  std::string probe;
  for (size_t number = 0; number < chains_.size(); ++number) {
    const std::string& written = chains_[number].written;
    if (token.size() <= written.size() || !starts_with(token, written)) continue;
    const std::string_view rest = token.substr(written.size());
    encode_form(rest, code.atoms);
    const uint32_t* atoms = code.atoms;
    const WordFacts facts = vocabulary_[atoms[kAtomForm]];
    const uint32_t frequency = facts[WordFacts::kFrequency];
    uint32_t hosted = 0;  // a bit for each other chain that the rest is known behind
    for (size_t other = 1; other < std::min(kProbedChains + 1, chains_.size()); ++other) {
      probe.assign(chains_[other].written).append(rest);
      hosted = 2 * hosted + (other != number && vocabulary_[form_atom(probe)].bits != 0);
    }
    const uint32_t hosts = __builtin_popcount(hosted);
    const auto letters = static_cast<uint32_t>(std::min(count_chars(rest), kLongestCounted));
    const uint32_t chain = hash_text(written), is_split = number > 0;
    const std::string_view words = chains_[number].words;
    const uint32_t last = hash_text(words.substr(words.rfind('\t') + 1));
    const uint32_t first_letter = atoms[kAtomFirstLetter];
    Candidate& candidate = found.emplace_back();
    candidate.chain = number;
    candidate.features = {chain,
                          hash_pair(chain, whole.atoms[kAtomForm]),
                          atoms[kAtomForm],
                          hash_pair(last, frequency),
                          hash_pair(is_split, 8 * frequency + whole_frequency),
                          hash_pair(last, 8 + frequency - whole_frequency),
                          hash_pair(last, facts[WordFacts::kTag]),
                          hash_pair(is_split, hosted),
                          hash_pair(last, hosts),
                          hash_pair(first_letter, hosts),
                          hash_pair(letters, hosts),
                          hash_pair(letters, frequency),
                          hash_pair(last, letters),
                          hash_pair(last, first_letter),
                          hash_pair(first_letter, letters),
                          atoms[kAtomShortPrefix],
                          hash_pair(last, atoms[kAtomShape]),
                          hash_pair(last, atoms[kAtomShortSuffix]),
                          hash_pair(first_letter + letters, atoms[kAtomLastLetter]),
                          hash_pair(first_letter, hosted)};
    for (uint32_t at = 0; at < candidate.features.size(); ++at)
      candidate.features[at] = hash_pair(at, candidate.features[at]);
  }
  return found;
}

size_t ProcliticModel::choose(std::string_view token) const {
  size_t best = 0;
  int best_score = std::numeric_limits<int>::min();
  for (const Candidate& candidate : candidates(token)) {
    int score = 0;
    for (const uint32_t feature : candidate.features) {
      if (const int stored = weights_.find(feature)) score += stored - kZeroWeight;
    }
    if (score > best_score) best_score = score, best = candidate.chain;
  }
  return best;
}

}  // namespace pydfs
