// The lemmas that Universal Dependencies allows a language's auxiliaries and copulas to have.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "base/archive.h"

namespace pydfs {

class Auxiliaries {
 public:
  // A model without the section allows any lemma. Throws ModelError.
  explicit Auxiliaries(const Archive& archive);

  bool empty() const { return spellings_.empty(); }
  // Returns the registered spelling of a lemma in lower case, or nothing if it is no auxiliary's.
  std::string_view registered(std::string_view lemma) const;
  bool may_be_copula(std::string_view lemma) const;

 private:
  std::map<std::string_view, std::string_view> spellings_;
  std::vector<std::string_view> copulas_;
};

}  // namespace pydfs
