// A trie of word endings, each with the rewrite rules that may give its lemma. All text here is in
// lower case.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/compact_table.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace pydfs {

// Such as "ä??er" to "a??", which takes "häuser" to "haus".
struct RewriteRule {
  static constexpr char kAnyLetter = '\1';   // Each in `strip` is copied to the next in `append`.
  static constexpr size_t kMaxLetters = 16;  // that are copied

  std::string_view front, strip, append;  // `front` is taken off the word's start

  // From a line with tabs between the three.
  static RewriteRule read(std::string_view line);
  // Returns a view of `scratch`, which is empty if the rule does not fit.
  std::string_view apply(std::string_view form, std::string& scratch) const;
};

class EndingRules {
 public:
  static constexpr size_t kMaxEndingLength = 7;  // in letters
  static constexpr int kCostUnit = 8;            // to one nat

  // An entry of the array "choices". Those for one ending lie together, the likeliest first.
  struct Choice {
    uint32_t rewriting, cost;
    bool last;

    static Choice unpack(uint32_t bits) { return {bits >> 8, bits >> 1 & 127, (bits & 1) != 0}; }
    int32_t pack() const { return static_cast<int32_t>(rewriting << 8 | cost << 1 | last); }
  };

  // The array "endings" leads from keys to choices. An ending's key is made from its tag's, a
  // letter at a time from the last.
  static uint32_t longer_key(uint32_t key, uint32_t letter) { return hash_pair(key, letter); }
  // The only invisible letter that is left by now is the non-joiner.
  static uint32_t letter(CharInfo c) { return c.lower ? c.lower : 0x200C; }

  // Throws ModelError.
  EndingRules(const Archive& archive, const std::string& section);

  // One absent key in 500 finds another's value, but few of those values are this one.
  static constexpr uint32_t kFlag = 1;
  bool is_flagged(uint32_t key) const { return endings_.find(key) == kFlag; }
  // The packed choices for the longest ending that has any. An unknown tag has none.
  Span<const int32_t> choices(uint32_t tag_key, std::string_view form) const;
  // As `RewriteRule::apply`. A rule that does not exist fits nothing.
  std::string_view apply(uint32_t rewriting, std::string_view form, std::string& scratch) const {
    if (rewriting >= rewritings_.size()) return {};
    return rewritings_[rewriting].apply(form, scratch);
  }

 private:
  CompactTable endings_;
  Span<const int32_t> choices_;
  std::vector<RewriteRule> rewritings_;
};

}  // namespace pydfs
