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

  struct Lemma {
    std::string_view text;  // a view of the form, or of text that stays valid until `forget`
    TagEvidence evidence;
  };

  Lemma lemma(std::string_view form, const TagCode& tag, WordPlace place) {
    return lemma(form, tag, place, prefetch(form, tag, place));
  }
  // The same in two steps, so that many words' misses in the cache overlap.
  uint64_t prefetch(std::string_view form, const TagCode& tag, WordPlace place) const {
    const uint64_t key =
        fingerprint(form, (uint64_t{tag.tag} + static_cast<uint64_t>(place)) << 32 | tag.feats);
    memo_.prefetch(key);
    return key;
  }
  Lemma lemma(std::string_view form, const TagCode& tag, WordPlace place, uint64_t key) {
    const Known& known = memo_.get(key, [&] { return compute(form, tag, place); });
    return {known.place == Known::kForm ? form.substr(0, form.size() - known.size)
                                        : keep(known, form, tag, place),
            known.evidence};
  }
  const LemmaModel& model() const { return model_; }
  void forget() { block_ = used_ = 0, long_lemmas_.clear(); }

 private:
  struct Known {
    enum Place : uint8_t { kForm, kText, kTooLong } place;
    uint8_t size;  // of `text`, or of the end that the form loses
    TagEvidence evidence;
    char text[21];
  };
  static constexpr size_t kBlockBytes = 4096;

  Known compute(std::string_view form, const TagCode& tag, WordPlace place);
  std::string_view keep(const Known& known, std::string_view form, const TagCode& tag,
                        WordPlace place);

  const LemmaModel& model_;
  Memo<Known, 65536> memo_;
  std::string scratch_;
  std::deque<std::array<char, kBlockBytes>> blocks_;
  size_t block_ = 0, used_ = 0;
  std::deque<std::string> long_lemmas_;
};

}  // namespace pydfs
