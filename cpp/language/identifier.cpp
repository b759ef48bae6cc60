#include "language/identifier.h"

#include <algorithm>
#include <cmath>

#include "base/hash.h"
#include "base/prefetch.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

// A language's coverage is the share of a text's distinct words that are among its common ones.
// Specialized text reaches about the first part of it, and a related language the second.
constexpr float kOwnCoverage = 0.8f, kStrangersCoverage = 0.4f;

struct FilterBits {
  size_t place;
  uint32_t mask;
};

FilterBits filter_bits(uint32_t word, Language language, size_t filter_size) {
  const uint32_t hash = hash_pair(word, language);
  return {static_cast<size_t>(uint64_t{hash} * filter_size >> 32),
          1u << hash % 32 | 1u << hash / 32 % 32 | 1u << word % 32};
}

bool equals_in_any_case(std::string_view one, std::string_view other) {
  return std::equal(one.begin(), one.end(), other.begin(), other.end(),
                    [](char a, char b) { return (a | 32) == (b | 32); });
}

}  // namespace

LanguageIdentifier::LanguageIdentifier(Archive archive)
    : archive_(std::move(archive)),
      embeddings_(
          archive_.get<int8_t>("identifier.embeddings", kWidth << SampleWords::kFeatureBits)),
      common_words_(archive_.get<uint32_t>("identifier.common_words")) {
  for (const std::string_view line : split(archive_.text("identifier.languages"), "\n")) {
    check_model(names_.emplace_back(split(line, "\t")).size() >= 2, "a language has no name");
  }
  check_model(!common_words_.empty(), "it has no common words");
  const auto outputs = archive_.get<int16_t>("identifier.outputs", names_.size() * kWidth);
  outputs_.resize(names_.size());
  for (size_t at = 0; at < outputs.size(); ++at)
    outputs_[at / kWidth][at % kWidth] = outputs[at] / float{kEmbeddingScale * kOutputScale};
  for (const int stored : archive_.get<int16_t>("identifier.coverage", names_.size())) {
    check_model(stored >= 0 && stored <= kCoverageScale, "a coverage is not a share");
    const float own = kOwnCoverage * stored / kCoverageScale;
    const float strangers = kStrangersCoverage * stored / kCoverageScale;
    // A language with too little text for a list of common words has the coverage 0.
    odds_.push_back({stored > 0 ? std::log(kStrangersCoverage / kOwnCoverage) : 0,
                     std::log((1 - strangers) / (1 - own))});
  }
}

Language LanguageIdentifier::find(std::string_view code_or_name) const {
  const std::string_view primary = code_or_name.substr(0, code_or_name.find_first_of("-_"));
  const auto is_named = [&](const std::vector<std::string_view>& names) {
    return std::any_of(names.begin(), names.end(),
                       [&](std::string_view name) { return equals_in_any_case(name, primary); });
  };
  return static_cast<Language>(std::find_if(names_.begin(), names_.end(), is_named) -
                               names_.begin());
}

LanguageIdentifier::Vector LanguageIdentifier::embed(const SampleWords& sample) const {
  for (const SampleWords::Word& word : sample.words()) {
    for (const uint16_t feature : sample.features(word))
      prefetch_line(&embeddings_[feature * kWidth]);
  }
  int32_t sums[2][kWidth] = {};  // of the ordinary words, and of the names
  size_t counts[2] = {};
  for (const SampleWords::Word& word : sample.words()) {
    int16_t sum[kWidth] = {};
    for (const uint16_t feature : sample.features(word)) {
      const int8_t* row = &embeddings_[feature * kWidth];
      for (size_t at = 0; at < kWidth; ++at) sum[at] += row[at];
    }
    for (size_t at = 0; at < kWidth; ++at) sums[word.is_name][at] += sum[at];
    ++counts[word.is_name];
  }
  // However long a list of names is, it counts for little more than the words around it.
  constexpr size_t kFreeNames = 1;
  const float names = std::min<float>(1, (counts[0] + kFreeNames) / std::max<float>(counts[1], 1));
  Vector text;
  for (size_t at = 0; at < kWidth; ++at) text[at] = sums[0][at] + kNameWeight * names * sums[1][at];
  return text;
}

float LanguageIdentifier::score(const Vector& text, Language language) const {
  // Separate sums let the compiler use vectors, and give the same result on every CPU.
  float sums[4] = {};
  const Vector& output = outputs_[language];
  for (size_t at = 0; at < kWidth; at += 4) {
    for (size_t lane = 0; lane < 4; ++lane) sums[lane] += text[at + lane] * output[at + lane];
  }
  return sums[0] + sums[1] + sums[2] + sums[3];
}

bool LanguageIdentifier::is_common(const SampleWords::Word& word, Language language) const {
  const auto [place, mask] = filter_bits(word.hash, language, common_words_.size());
  return (common_words_[place] & mask) == mask;
}

size_t LanguageIdentifier::count_common(const SampleWords& sample, Language language) const {
  size_t common = 0;
  for (const SampleWords::Word& word : sample.words())
    common += !word.is_name & is_common(word, language);
  return common;
}

float LanguageIdentifier::strangeness(const SampleWords& sample, Language language) const {
  const size_t common = count_common(sample, language), rare = sample.ordinary_words() - common;
  return common * odds_[language].common + rare * odds_[language].rare;
}

void LanguageIdentifier::add_common_word(uint32_t hash, Language language, Span<uint32_t> filter) {
  const auto [place, mask] = filter_bits(hash, language, filter.size());
  filter[place] |= mask;
}

}  // namespace pydfs
