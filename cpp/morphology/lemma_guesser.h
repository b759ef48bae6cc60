// Lemmas by analogy: a word's ending and tag propose rewrite rules, and one that gives a known word
// is preferred. All text here is in lower case.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "features/encoder.h"
#include "morphology/word_facts.h"
#include "text/unicode.h"

namespace pydfs {

// Such as "ä??er" to "a??", which takes "häuser" to "haus".
struct RewriteRule {
  static constexpr char kAnyLetter = '\1';  // Each in `strip` is copied to the next in `append`.
  static constexpr size_t kMaxLetters = 8;  // in `strip`

  std::string_view front, strip, append;  // `front` is taken off the word's start

  // From a line with tabs between the three.
  static RewriteRule read(std::string_view line);
  bool apply(std::string_view form, std::string& out) const;
};

// Removes and returns the first morpheme of a lemma such as Korean "기술+로+는". Most lemmas have
// only one.
std::string_view take_morpheme(std::string_view& lemma);

class LemmaGuesser {
 public:
  static constexpr size_t kMaxEndingLength = 7;  // in letters
  static constexpr int kCostUnit = 8;            // to one nat

  // An entry of "lemmas.choices". Those for one ending lie together, the likeliest first.
  struct Choice {
    uint32_t rewriting, cost;
    bool last;

    static Choice unpack(uint32_t bits) { return {bits >> 8, bits >> 1 & 127, (bits & 1) != 0}; }
    int32_t pack() const { return static_cast<int32_t>(rewriting << 8 | cost << 1 | last); }
  };

  // "lemmas.endings" leads from these keys to choices. An ending's key is made from its tag's,
  // a letter at a time from the last.
  static uint32_t full_tag_key(const TagCode& tag) { return hash_pair(tag.tag, tag.feats); }
  static uint32_t coarse_tag_key(const TagCode& tag) { return hash_pair(tag.upos, 1); }
  static uint32_t longer_key(uint32_t key, uint32_t letter) { return hash_pair(key, letter); }
  static uint32_t uninflected_key(const TagCode& tag) { return longer_key(full_tag_key(tag), 0); }

  // The only invisible letter that is left by now is the non-joiner.
  static uint32_t letter(CharInfo c) { return c.lower ? c.lower : 0x200C; }

  // Throws ModelError.
  explicit LemmaGuesser(const Archive& archive);

  // Whether words with this tag are nearly always their own lemmas.
  bool is_uninflected(const TagCode& tag) const { return endings_.find(uninflected_key(tag)); }
  void guess(std::string_view form, const TagCode& tag, std::string& lemma) const;
  const Vocabulary& words() const { return words_; }

 private:
  size_t find_choices(uint32_t key, std::string_view form) const;
  int support(std::string_view lemma, bool unchanged, uint32_t lemma_bit) const;

  Vocabulary words_;
  CompactTable endings_;
  Span<const int32_t> choices_;
  std::vector<RewriteRule> rewritings_;
};

}  // namespace pydfs
