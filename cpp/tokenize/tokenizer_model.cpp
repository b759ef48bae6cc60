#include "tokenize/tokenizer_model.h"

#include <algorithm>

#include "features/stored_groups.h"
#include "tokenize/segment_category.h"

namespace pydfs {
namespace {

Conventions read_ignored_conventions(const Archive& archive) {
  const Conventions adopted =
      archive.has("tokenizer.adopted") ? archive.get<uint32_t>("tokenizer.adopted", 1)[0] : 0;
  const Conventions contradicted = archive.get<uint32_t>("tokenizer.ignored", 1)[0];
  return (contradicted | (kOptionalConventions & ~(adopted << kFirstOptionalConvention))) &
         ~bit_of(kAlways);
}

std::string_view text_if_any(const Archive& archive, const std::string& name) {
  return archive.has(name) ? archive.text(name) : std::string_view();
}

}  // namespace

TokenizerModel::TokenizerModel(const Archive& archive)
    : normalizer(archive),
      words(archive),
      splits(static_cast<LetterSplits>(archive.get<uint8_t>("tokenizer.style", 2)[0])),
      spaces_in_tokens(archive.get<uint8_t>("tokenizer.style", 2)[1]),
      ignored(read_ignored_conventions(archive)),
      abbreviations(archive, "tokenizer.abbreviations", kAbbreviationUses),
      phrases(text_if_any(archive, "tokenizer.phrases")),
      sentence_endings(split(text_if_any(archive, "tokenizer.sentence_endings"), "\n")),
      multiwords(archive),
      groups(load_groups(archive, kBoundaryGroup, kClassesPerVector)) {
  const auto stored = archive.get<uint8_t>("tokenizer.plain", kPlainPlaces);
  std::copy(stored.begin(), stored.end(), plain.begin());
  for (const Group& group : groups) {
    for (const Template& one : group.templates()) {
      for (const auto& [role, offset, atom] : one.words) {
        reach_back = std::max(reach_back, -offset), reach_ahead = std::max(reach_ahead, offset);
        reads_chunks |= atom == kAtomChunk;
        reads_matches |= atom >= kAtomMatch;
      }
    }
  }
}

SegmentTypes::Type SegmentTypes::describe(std::string_view text) const {
  Type type{};
  uint32_t* atoms = type.atoms.data();
  std::string scratch;
  text = model_.normalizer.apply(text, scratch);
  // Treebanks have few of these symbols, and what they teach of one holds for the others.
  if (is_doubled_quote(text)) text = "\"";
  size_t second = 0;
  const CharInfo first = next_char(text, second);
  const SegmentCategory category = category_of(first);
  const bool hyphen = category == SegmentCategory::kHyphen || category == SegmentCategory::kDash;
  encode_form(category == SegmentCategory::kUnitSymbol ? "$"
              : hyphen ? (category == SegmentCategory::kDash ? "—" : "-")
                       : text,
              atoms);

  const WordFacts facts = type.facts = model_.words[atoms[kAtomForm]];
  type.letters = static_cast<uint8_t>(std::min<size_t>(count_chars(text), UINT8_MAX));
  type.letter = second == text.size() ? first.lower : 0;
  type.all_capitals = category == SegmentCategory::kCapital && second < text.size() &&
                      next_char(text, second).kind == CharClass::kUpper;
  if (category <= SegmentCategory::kCaseless) {
    type.abbreviation = static_cast<uint8_t>(
        std::max(model_.abbreviations.find(TokenizerModel::abbreviation_key(atoms)), 0));
  }
  const uint32_t tag = facts[WordFacts::kTag];
  atoms[kAtomClass] =
      small_atom(tag << 4 | facts[WordFacts::kNeverLast] << 3 | facts[WordFacts::kFrequency]);
  atoms[kAtomCoarseClass] = small_atom(tag);
  atoms[kAtomHabits] =
      small_atom(facts[WordFacts::kCapitalization] << 1 | (type.abbreviation >= kBeforeName));
  return type;
}

}  // namespace pydfs
