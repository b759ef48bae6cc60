// The language identifier: a low-rank linear model over hashed words and character n-grams, as in
// fastText, with a Bloom filter of each language's common words to notice languages that it lacks.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "base/archive.h"
#include "language/sample_words.h"

namespace pydfs {

using Language = int;  // a place in the identifier's list

// It is immutable, so threads share one.
class LanguageIdentifier {
 public:
  static constexpr size_t kWidth = 32;
  static constexpr float kNameWeight = 0.5;  // Names travel between languages.
  static constexpr int kEmbeddingScale = 64, kOutputScale = 4096, kCoverageScale = 1000;
  using Vector = std::array<float, kWidth>;

  // Throws ModelError.
  explicit LanguageIdentifier(Archive archive);

  std::string checksum() const { return archive_.checksum(); }
  int languages() const { return static_cast<int>(names_.size()); }
  std::string_view code(Language language) const { return names_[language][0]; }
  std::string_view name(Language language) const { return names_[language][1]; }
  // Finds a language by a code such as "pt", "pt-BR" or "por", or by its English name. Returns
  // `languages()` if there is none.
  Language find(std::string_view code_or_name) const;

  // The weighted sum of the words' embeddings.
  Vector embed(const SampleWords& sample) const;
  // The log-likelihood of a language, up to a constant.
  float score(const Vector& text, Language language) const;
  bool is_common(const SampleWords::Word& word, Language language) const;
  // Counts the words that are among the language's common ones. Names are left out.
  size_t count_common(const SampleWords& sample, Language language) const;
  // The log-odds that the words are not this language's, from how few of them are common in it.
  float strangeness(const SampleWords& sample, Language language) const;

  // For training.
  static void add_common_word(uint32_t hash, Language language, Span<uint32_t> filter);

 private:
  Archive archive_;
  std::vector<std::vector<std::string_view>> names_;  // the code, the name, and other codes
  Span<const int8_t> embeddings_;
  std::vector<Vector> outputs_;
  Span<const uint32_t> common_words_;
  struct Odds {
    float common, rare;
  };
  std::vector<Odds> odds_;  // what each word adds to a language's strangeness
};

}  // namespace pydfs
