// A user's own lemmas, which take the place of the model's.
#pragma once

#include <array>
#include <string>
#include <unordered_map>
#include <vector>

#include "text/document.h"

namespace pydfs {

// It is immutable, so threads may share one.
class UserLexicon {
 public:
  // Each entry is a form, its lemma and its UPOS. Of two for one form and UPOS, the later counts.
  explicit UserLexicon(const std::vector<std::array<std::string, 3>>& entries);

  // Returns the lemma for the word's form as it is written, or else for that form in lower case.
  // Returns null if there is none. `key` is scratch space.
  const std::string* find(const Analysis& word, std::string& key) const;

 private:
  std::unordered_map<std::string, std::string> lemmas_;  // The key is UPOS, a tab and the form.
};

}  // namespace pydfs
