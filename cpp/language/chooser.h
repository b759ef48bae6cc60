// Decides a text's language from the identifier's scores, the languages that have models, and the
// languages of the text before it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "language/identifier.h"

namespace pydfs {

// The recent text of a file in each language, in words. Older text fades.
class LanguageHistory {
 public:
  struct Entry {
    Language language;
    float words;
  };
  void add(Language language, float words);
  float words_in(Language language) const;
  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

// What one text says of its own language. It is found apart from the decision, because decisions
// must be made in order.
struct LanguageEvidence {
  LanguageIdentifier::Vector vector = {};
  Language best_with_model = 0, best_without = 0;
  float lead = 0;                    // of the best language with a model over all others
  float unknown_score = 0;           // for a language that the identifier does not know
  float words = 0;                   // an estimate for the whole text
  float reliability = 1;             // It is lower for a heading or a line of code.
  bool is_plainly_fallback = false;  // If so, only `words` is set.
  bool fits_fallback = false;        // It has ordinary words, and all are common in that language.
  bool may_be_quoting = false;       // It may be in that language, and quote another.
  bool is_long_enough_to_refuse = false;
};

// It is immutable, so threads share one.
class LanguageChooser {
 public:
  static constexpr size_t kOpeningBytes = 1000;  // that `anticipate` reads
  struct Workspace {
    SampleWords words;
    std::string sample;
  };

  // `codes` are the languages that have models. Text too short to judge gets the first of them.
  // Throws std::invalid_argument if the identifier does not know one.
  LanguageChooser(std::shared_ptr<const LanguageIdentifier> identifier,
                  const std::vector<std::string>& codes);

  const LanguageIdentifier& identifier() const { return *identifier_; }
  Language fallback() const { return with_models_[0]; }
  Language unknown() const { return identifier_->languages(); }
  bool has_model(Language language) const { return has_model_[language]; }
  // The language that a record or a comment names, unless it says that it has none.
  std::optional<Language> stated(std::string_view code_or_name) const;

  // A few words are enough to confirm the `expected` language, so most text is not read in full.
  LanguageEvidence weigh(std::string_view text, Language expected, Workspace& workspace) const;
  Language choose(const LanguageEvidence& evidence, const LanguageHistory& history) const;
  Language identify(std::string_view text, const LanguageHistory& history = {}) const;
  // The history that a file starts with, so that its first heading goes with the text after it.
  LanguageHistory anticipate(std::string_view opening) const;
  // The language that a file most likely has, from its history.
  Language expected(const LanguageHistory& history) const;

 private:
  LanguageEvidence weigh_sample(const SampleWords& sample, Language* runner_up) const;
  bool is_plainly_fallback(const SampleWords& sample) const;
  bool may_be_fallback_quoting(const SampleWords& sample, const LanguageEvidence& evidence) const;
  bool says_nothing(const SampleWords& sample, const LanguageEvidence& evidence,
                    bool is_sentence) const;
  float score(const LanguageEvidence& evidence, Language language) const;
  Language leader(const LanguageEvidence& evidence) const;  // with a model or without

  std::shared_ptr<const LanguageIdentifier> identifier_;
  std::vector<Language> with_models_;
  std::vector<uint8_t> has_model_;
  bool is_english_first_;
};

}  // namespace pydfs
