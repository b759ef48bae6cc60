#include "ud/label_rules.h"

#include <algorithm>

#include "kernels/kernels.h"
#include "morphology/edit_rules.h"

namespace pydfs {
namespace {

using Relations = LabelRules::Relations;
constexpr auto named = LabelRules::relations;

// Some relations are for certain parts of speech alone. Each of these may have those listed, and
// any relation that is not of that kind.
constexpr Relations kPosRestrictedRelations =
    named("det nummod advmod expl aux cop case mark cc punct");
struct PartOfSpeech {
  std::string_view name;
  Relations allowed;
};
constexpr PartOfSpeech part(std::string_view name, std::string_view restricted,
                            std::string_view forbidden = "") {
  return {name, (~kPosRestrictedRelations | named(restricted)) & ~named(forbidden)};
}
constexpr PartOfSpeech kPartsOfSpeech[] = {part("PROPN", "", "fixed"),
                                           part("ADJ", "advmod"),
                                           part("ADP", "case mark cc"),
                                           part("ADV", "advmod case mark cc"),
                                           part("AUX", "aux cop"),
                                           part("CCONJ", "advmod case mark cc"),
                                           part("DET", "det advmod expl cop"),
                                           part("INTJ", "case"),
                                           part("NOUN", "nummod case"),
                                           part("NUM", "nummod"),
                                           part("PART", "advmod expl case mark cc"),
                                           part("PRON", "det expl cop"),
                                           {"PUNCT", named("punct root")},
                                           part("SCONJ", "case mark cc"),
                                           part("SYM", "nummod advmod cop case mark cc"),
                                           part("VERB", "case mark"),
                                           part("X", "case mark cc"),
                                           {"", ~Relations{0}}};
constexpr uint8_t kProperNoun = 0, kUnknownPart = std::size(kPartsOfSpeech) - 1;

constexpr Relations kRightward = named("conj fixed flat goeswith appos");

// Function words, and all that each may have below it.
constexpr Relations kUnderAny = named("goeswith fixed reparandum conj punct");
constexpr std::pair<Relations, Relations> kLeaves[] = {
    {named("mark case clf"), kUnderAny | named("cc advmod obl")},
    {named("aux cop"), kUnderAny | named("cc")},
    {named("det"),
     kUnderAny | named("cc det case advmod obl clf flat compound discourse parataxis")},
    {named("cc"), kUnderAny},
    {named("fixed"), kUnderAny & ~named("fixed")},
    {named("goeswith"), 0},
    {named("punct"), named("punct")}};

uint8_t part_named(std::string_view name) {
  uint8_t number = 0;
  while (number < kUnknownPart && kPartsOfSpeech[number].name != name) ++number;
  return number;
}

std::string_view feature(std::string_view feats, std::string_view name) {
  while (!feats.empty()) {
    std::string_view item = take_until(feats, '|');
    if (take_until(item, '=') == name) return item;
  }
  return {};
}

}  // namespace

LabelRules::LabelRules(const std::vector<std::string_view>& labels, Span<const uint8_t> sides,
                       const TagInventory& inventory, const Auxiliaries& auxiliaries)
    : auxiliaries_(auxiliaries),
      copula_(named("cop")),
      universal_(true),
      width_(in_panels(static_cast<int>(labels.size()))) {
  for (const std::string_view label : labels) {
    Relations bit = named(label.substr(0, label.find(':')));
    universal_ &= bit != 0;
    Relations forbidden = 0;
    for (const auto& [leaves, allowed] : kLeaves) forbidden |= bit & leaves ? ~allowed : 0;
    if (bit & named("nsubj csubj") && label.substr(5) != ":outer") bit |= kInnerSubject;
    relations_.push_back(bit), forbidden_below_.push_back(forbidden);
  }
  // Returns the first of these that the model has, or -1.
  const auto first_of = [&](std::initializer_list<std::string_view> names) -> int16_t {
    for (const std::string_view name : names) {
      const auto found = std::find(labels.begin(), labels.end(), name);
      if (found != labels.end()) return static_cast<int16_t>(found - labels.begin());
    }
    return -1;
  };
  // Many treebanks of news have no vocatives.
  addressee_ = first_of({"vocative:mention", "vocative", "parataxis"});
  subject_ = first_of({"nsubj"});
  for (const auto& tag : inventory.tags())
    universal_ &= part_named(tag.columns.upos) != kUnknownPart;
  for (const auto& tag : inventory.tags()) traits_.push_back(traits(tag.columns));
  const int16_t nmod = first_of({"nmod"}), possessor = first_of({"nmod:poss", "nmod"});
  for (const std::array<int16_t, 3> row : {std::array{first_of({"det:poss"}), possessor, possessor},
                                           {first_of({"advmod"}), nmod, first_of({"obl"})}}) {
    if (universal_ && *std::min_element(row.begin(), row.end()) >= 0)
      nominal_labels_.push_back(row);
  }

  for (const PartOfSpeech& part : kPartsOfSpeech) {
    for (const Side side : {kFromRoot, kHeadOnLeft, kHeadOnRight}) {
      const Relations allowed = part.allowed & ~(side == kHeadOnRight ? kRightward : 0);
      ceilings_.resize(ceilings_.size() + width_, kLowestScore);
      int16_t* row = &ceilings_[ceilings_.size() - width_];
      // If the rules leave a word no label, it does without them.
      for (const bool ruled : {universal_, false}) {
        for (size_t label = 0; label < labels.size(); ++label) {
          const bool fits = !ruled || relations_[label] & ~kInnerSubject & allowed;
          if (fits && sides[label] >> (side == kFromRoot) & 1) row[label] = kHighestScore;
        }
        if (std::count(row, row + width_, kHighestScore) > 0) break;
      }
    }
  }
}

WordTraits LabelRules::traits(const Analysis& word) const {
  const std::string_view upos = word.upos, acting = feature(word.feats, "ExtPos");
  return {universal_ ? part_named(acting.empty() ? upos : acting) : kUnknownPart,
          upos == "NOUN" || upos == "PROPN" || upos == "PRON",
          (upos == "NOUN" || upos == "PROPN") && acting.empty(),
          (upos == "PART" || upos == "ADV") && feature(word.feats, "Polarity") == "Neg",
          feature(word.feats, "Poss") == "Yes",
          feature(word.feats, "Typo") == "Yes",
          upos == "X" && word.feats.empty()};
}

// A post that starts with user names is addressed to them, and often leaves its own subject out.
// The exception is one that goes on as "@ana is" does, and has no other subject.
void LabelRules::label_addressees(Span<const Analysis* const> words, int16_t* labels) const {
  size_t end = 0;
  while (end < words.size() && words[end]->form.size() > 1 && words[end]->form[0] == '@') ++end;
  if (end == 0 || end == words.size() || addressee_ < 0) return;
  const Analysis& next = *words[end];
  const auto is_subject = [&](int16_t label) {
    constexpr Relations kSubject = named("nsubj");
    return (relations_[label] & kSubject) != 0;
  };
  const bool needs_subject = next.upos == "AUX" && feature(next.feats, "Person") == "3" &&
                             feature(next.feats, "Number") == "Sing" &&
                             to_lower(next.form) == next.form;
  if (!needs_subject) {
    // An oblique in this place would need a postposition.
    constexpr Relations kOblique = named("obl");
    const auto is_mislabelled = [&](int16_t label) {
      return is_subject(label) || (next.upos != "ADP" && (relations_[label] & kOblique) != 0);
    };
    std::replace_if(labels, labels + end, is_mislabelled, addressee_);
  } else if (subject_ >= 0 && labels[end - 1] == addressee_ &&
             std::none_of(labels, labels + words.size(), is_subject)) {
    labels[end - 1] = subject_;
  }
}

bool LabelRules::is_proper_noun(WordTraits word) const {
  return word.part_of_speech == kProperNoun;
}

}  // namespace pydfs
