#include "train/text/proclitic_trainer.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <unordered_map>

#include "base/strings.h"
#include "text/unicode.h"
#include "tokenize/proclitics.h"
#include "train/common/tables.h"

namespace pydfs {
namespace {

constexpr size_t kMaxProcliticLetters = 2, kMinHosts = 3, kMostChainsLearned = 100;
constexpr double kMinShareOfTypes = 0.1;
constexpr int kEpochs = 12, kDropOneIn = 4;
constexpr float kRate = 0.15f, kWeightUnit = 256, kNegligibleWeight = 0.02f;

// The chains that the words may start with, from the shortest up, with their written sizes.
std::vector<std::pair<std::string_view, size_t>> chains_of(std::string_view token,
                                                           std::string_view words) {
  std::vector<std::pair<std::string_view, size_t>> chains;
  size_t written = 0;
  for (size_t start = 0, end; (end = words.find('\t', start)) != words.npos; start = end + 1) {
    const std::string_view word = words.substr(start, end - start);
    if (word.empty() || count_chars(word) > kMaxProcliticLetters ||
        !starts_with(token.substr(written), word) || (written += word.size()) == token.size())
      break;
    chains.emplace_back(words.substr(0, end), written);
  }
  return chains;
}

// Returns none unless they are common.
std::vector<std::string_view> productive_chains(const Readings& readings) {
  std::map<std::string_view, size_t> hosts;
  for (const auto& [token, counted] : readings) {
    for (const auto& reading : counted) {
      if (const auto chains = chains_of(token, reading.first); !chains.empty())
        ++hosts[chains.back().first];
    }
  }
  std::vector<std::string_view> chains;
  size_t types = 0;
  for (const std::string_view chain : most_frequent_first(hosts)) {
    if (hosts[chain] < kMinHosts || chains.size() == kMostChainsLearned) break;
    chains.push_back(chain), types += hosts[chain];
  }
  if (types < kMinShareOfTypes * readings.size()) chains.clear();
  return chains;
}

struct ChainExample {
  std::vector<ProcliticModel::Candidate> candidates;
  size_t chain;
  float weight;
};

// A softmax over each token's candidates, by AdaGrad. Features are dropped at random, so that it
// learns to rely on the general ones too, which are all that a new word has.
std::vector<int32_t> learn_weights(const std::vector<ChainExample>& examples) {
  struct Weight {
    float value = 0, squares = 0.01f;
  };
  std::unordered_map<uint32_t, Weight> weights;
  std::mt19937 random;
  std::vector<size_t> order(examples.size());
  std::iota(order.begin(), order.end(), 0);
  for (int epoch = 0; epoch < kEpochs; ++epoch) {
    for (size_t at = 1; at < order.size(); ++at) std::swap(order[at], order[random() % (at + 1)]);
    for (const size_t number : order) {
      const auto& [candidates, right, weight] = examples[number];
      std::vector<size_t> kept;
      for (size_t slot = 0; slot < candidates[0].features.size(); ++slot) {
        if (random() % kDropOneIn != 0) kept.push_back(slot);
      }
      std::vector<float> shares;
      for (const auto& candidate : candidates) {
        float& score = shares.emplace_back();
        for (const size_t slot : kept) score += weights[candidate.features[slot]].value;
      }
      const float highest = *std::max_element(shares.begin(), shares.end());
      float total = 0;
      for (float& share : shares) total += share = std::exp(share - highest);
      for (size_t at = 0; at < candidates.size(); ++at) {
        const float gradient = weight * ((candidates[at].chain == right) - shares[at] / total);
        for (const size_t slot : kept) {
          Weight& one = weights[candidates[at].features[slot]];
          one.value += kRate * gradient / std::sqrt(one.squares += gradient * gradient);
        }
      }
    }
  }
  CompactTable::Entries entries;
  for (const auto& [feature, weight] : weights) {
    if (std::abs(weight.value) < kNegligibleWeight) continue;
    entries.emplace_back(feature,
                         ProcliticModel::kZeroWeight + std::lround(kWeightUnit * weight.value));
  }
  std::sort(entries.begin(), entries.end());
  return CompactTable::build(entries);
}

}  // namespace

void learn_proclitics(Readings& readings, Archive& archive) {
  const std::vector<std::string_view> chains = productive_chains(readings);
  if (chains.empty()) return;
  std::string lines;
  for (const std::string_view chain : chains) (lines += chain) += '\n';
  archive.put("proclitics.chains", std::move(lines));
  archive.put("proclitics.weights", CompactTable::build({}));
  const ProcliticModel model(archive);

  std::vector<ChainExample> examples;
  Readings hosts;
  for (const auto& [token, counted] : readings) {
    for (const auto& [words, count] : counted) {
      size_t number = 0, written = 0, listed = 0;
      for (const auto& [chain, size] : chains_of(token, words)) {
        const size_t place = std::find(chains.begin(), chains.end(), chain) - chains.begin();
        if (place < chains.size()) number = place + 1, written = size, listed = chain.size() + 1;
      }
      hosts[token.substr(written)][words.substr(listed)] += count;
      ChainExample example{model.candidates(token), number, std::sqrt(static_cast<float>(count))};
      if (example.candidates.size() > 1) examples.push_back(std::move(example));
    }
  }
  archive.put("proclitics.weights", learn_weights(examples));
  readings = std::move(hosts);
}

}  // namespace pydfs
