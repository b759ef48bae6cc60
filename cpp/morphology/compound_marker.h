// Some treebanks mark the parts of a compound in its lemma, as in Dutch "opleiding_ploeg" for
// "opleidingsploeg". All text here is in lower case.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "morphology/edit_rules.h"
#include "morphology/lemma_guesser.h"

namespace pydfs {

class CompoundMarker {
 public:
  static constexpr char kMark = '_';
  // "compounds.weights" has the weights of a linear classifier, each with `kZeroWeight` added.
  static constexpr int kZeroWeight = 1 << 10, kWeightUnit = 32;

  // A place where the last part of a lemma may start, and the classifier's features for it.
  struct Boundary {
    size_t start;
    std::array<uint32_t, 11> features;
  };
  // The guesser must have a dictionary.
  static std::vector<Boundary> boundaries(const LemmaGuesser& guesser, std::string_view lemma,
                                          uint32_t upos);
  static RuleKeys exception_keys(std::string_view lemma, uint32_t upos) {
    return {{form_atom(lemma) + Dictionary::word_class(upos)}, 1, 1};
  }

  // Throws ModelError.
  explicit CompoundMarker(const Archive& archive);

  std::string mark(const LemmaGuesser& guesser, std::string_view lemma, uint32_t upos) const;

 private:
  EditRules exceptions_;
  CompactTable weights_;
};

}  // namespace pydfs
