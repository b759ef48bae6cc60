// Finds the lemma of a tagged word.
#pragma once

#include <deque>
#include <string>
#include <string_view>

#include "base/memo.h"
#include "morphology/lemma_model.h"

namespace pydfs {

// One thread's workspace, which remembers the words that it has met.
class Lemmatizer {
 public:
  explicit Lemmatizer(const LemmaModel& model) : model_(model) {}

  // A view of `form`, or of text that stays valid until `forget`.
  std::string_view lemma(std::string_view form, const TagCode& tag) {
    return lemma(form, tag, prefetch(form, tag));
  }
  // The same in two steps, so that many words' misses in the cache overlap.
  uint64_t prefetch(std::string_view form, const TagCode& tag) const {
    const uint64_t key = fingerprint(form, uint64_t{tag.tag} << 32 | tag.feats);
    memo_.prefetch(key);
    return key;
  }
  std::string_view lemma(std::string_view form, const TagCode& tag, uint64_t key) {
    const Known& known = memo_.get(key, [&] { return compute(form, tag); });
    return known.place == Known::kForm ? form.substr(0, form.size() - known.size)
                                       : keep(known, form, tag);
  }
  void forget() { block_ = used_ = 0, long_lemmas_.clear(); }

 private:
  struct Known {
    enum Place : uint8_t { kForm, kText, kTooLong } place;
    uint8_t size;  // of `text`, or of the end that the form loses
    char text[22];
  };
  static constexpr size_t kBlockBytes = 4096;

  Known compute(std::string_view form, const TagCode& tag);
  std::string_view keep(const Known& known, std::string_view form, const TagCode& tag);

  const LemmaModel& model_;
  Memo<Known, 16384> memo_;
  std::string scratch_;
  std::deque<std::array<char, kBlockBytes>> blocks_;
  size_t block_ = 0, used_ = 0;
  std::deque<std::string> long_lemmas_;
};

}  // namespace pydfs
