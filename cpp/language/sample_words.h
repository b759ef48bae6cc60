// The words of a text as the language identifier sees them. This needs no model's tokenizer.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/span.h"

namespace pydfs {

// One thread's workspace. The identifier's weights depend on every detail of these features.
class SampleWords {
 public:
  static constexpr int kFeatureBits = 16;

  // A run of letters. In Chinese, Japanese, Korean and Thai, each character counts as a word.
  struct Word {
    uint32_t hash;  // of its letters in lower case
    uint32_t first_feature, features;
    bool is_name;  // It has a capital that neither a sentence's start nor shouting explains.
  };

  // Finds the distinct words of valid UTF-8, so that no refrain decides alone.
  void read(std::string_view text);

  Span<const Word> words() const { return words_; }
  size_t ordinary_words() const { return ordinary_words_; }  // those that are not names
  bool is_ascii() const { return is_ascii_; }
  bool has_only_single_letters() const { return has_only_single_letters_; }  // as a formula has
  // The hashes of the word, its script, its letters outside ASCII, and its runs of three and four.
  Span<const uint16_t> features(const Word& word) const {
    return {features_.data() + word.first_feature, word.features};
  }
  // The number of words that were left out as parts of addresses, user names or program code.
  size_t code_words() const { return code_words_; }

 private:
  void join_name_particles();
  size_t read_word(std::string_view text, size_t start);
  void add_word(Span<const uint32_t> padded, bool is_capitalized);

  std::vector<Word> words_;
  std::vector<uint16_t> features_;
  size_t feature_count_ = 0, code_words_ = 0, not_in_capitals_ = 0, ordinary_words_ = 0;
  bool is_ascii_ = true, has_only_single_letters_ = true;
  uint64_t seen_[64];  // a bit for each word so far, by its hash
  std::string folded_;
};

}  // namespace pydfs
