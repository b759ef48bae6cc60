#include "morphology/tag_evidence.h"

#include "features/group.h"
#include "text/unicode.h"

namespace pydfs {

int likeliest_coarse_tag(const TagInventory& inventory, Lemmatizer& lemmatizer,
                         std::string_view form, WordPlace place, int own, TagEvidence own_evidence,
                         const int16_t* scores) {
  constexpr int32_t kImpossible = 1 << 20;
  constexpr int32_t kAbsenceUnit = kScoreUnit / EndingRules::kCostUnit;
  // The dictionary says nothing of names and function words, so these were chosen on held-out text.
  constexpr int32_t kNameCost = kScoreUnit / 4, kLowerNameCost = 3 * kScoreUnit,
                    kClosedClassCost = 8 * kScoreUnit;
  size_t first = 0;
  const bool may_be_name = !form.empty() && next_char(form, first).kind != CharClass::kLower;
  const auto cost = [&](const TagInventory::Tag& tag, TagEvidence evidence) -> int32_t {
    if (evidence == TagEvidence::kNoAuxiliary) return kImpossible;
    if (evidence == TagEvidence::kUnlisted)
      return kAbsenceUnit * lemmatizer.model().cost_of_absence(tag.code.upos);
    if (tag.columns.upos == "PROPN" || tag.columns.upos == "X")
      return may_be_name ? kNameCost : kLowerNameCost;
    const bool may_stay = own_evidence != TagEvidence::kNoAuxiliary;
    return evidence == TagEvidence::kNone && may_stay ? kClosedClassCost : 0;
  };
  int best = own;
  int32_t best_score = scores[own] - cost(inventory.tags()[inventory.first(own)], own_evidence);
  for (int coarse = 0; coarse < static_cast<int>(inventory.coarse_tags()); ++coarse) {
    if (coarse == own || scores[coarse] <= best_score) continue;
    const TagInventory::Tag& tag = inventory.tags()[inventory.first(coarse)];
    const TagEvidence evidence = lemmatizer.lemma(form, tag.code, place).evidence;
    const int32_t score = scores[coarse] - cost(tag, evidence);
    if (score > best_score) best = coarse, best_score = score;
  }
  return best;
}

}  // namespace pydfs
