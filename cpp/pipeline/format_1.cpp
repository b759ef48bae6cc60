// Format 1 differs in its tokenizer and its lemmatizer. The tagger and the parser are unchanged.
#include "pipeline/format_1.h"

#include <map>

#include "features/word_classes.h"
#include "morphology/lemma_model.h"
#include "tokenize/tokenizer_model.h"

namespace pydfs {
namespace {

// Format 1 lists the treebank's abbreviations by form and shape. It marks those from raw text in
// the top bit of their word classes, whatever their shape. All of them always keep their full stop.
std::vector<int32_t> convert_abbreviations(const Archive& archive) {
  constexpr int kMarkBit =
      WordClasses::kClassBits + WordClasses::kCoarseBits + WordClasses::kHabitBits - 1;
  std::map<uint32_t, int32_t> abbreviations;
  for (const auto& entry : HashTable(archive, "tokenizer.abbreviations", 1).entries())
    abbreviations[entry.first] = kAnywhere;
  for (const auto& [form, classes] : HashTable(archive, "classes", 2 << kMarkBit).entries()) {
    if (classes >> kMarkBit == 0) continue;
    for (const std::string_view shape : {"a", "aa", "A", "Aa", "AA"}) {
      WordCode code;
      encode_form(shape, code.atoms);
      code.atoms[kAtomForm] = form;
      abbreviations[TokenizerModel::abbreviation_key(code.atoms)] = kAnywhere;
    }
  }
  return HashTable::build(abbreviations);
}

// Format 1 has no vocabulary, and its classifier learned to make every decision itself. So the
// conventions are switched off, and no pair of segment categories settles a break.
void convert_tokenizer(Archive& archive) {
  constexpr auto kAllConventions = static_cast<int32_t>(bit_of(kFirstOptionalConvention) - 1);
  archive.put("tokenizer.abbreviations", convert_abbreviations(archive));
  archive.put("tokenizer.ignored",
              std::vector<int32_t>{kAllConventions & ~(1 << kAbbreviationKeepsStop)});
  archive.put("tokenizer.plain", std::vector<Breaks>(TokenizerModel::kPlainPlaces, kAnyBreak));
  archive.put("multiwords.doubtful", std::string());
  archive.put(Vocabulary::kArray, CompactTable::build({}));
}

// The parser reads lemmas, so the same trees need the same lemmas. The rules' keys are hashes, from
// which no endings can be recovered. They become suffix rules, ahead of a guesser that has learned
// nothing and leaves each word as it is.
void convert_lemmatizer(Archive& archive) {
  if (EditRules(archive, "lemmas").empty()) return;
  const Span<const int32_t> rules = archive.get<int32_t>("lemmas.rules");
  archive.put("suffix_lemmas.rules", std::vector<int32_t>(rules.begin(), rules.end()));
  archive.put("suffix_lemmas.edits", std::string(archive.text("lemmas.edits")));
  archive.put("lemmas.edits", std::string());
  archive.put("lemmas.rules", HashTable::build({}));
  archive.put("lemmas.casings", HashTable::build({}));
  archive.put("lemmas.endings", CompactTable::build({}));
  archive.put("lemmas.rewritings", std::string("\t\t\n"));
  archive.put("lemmas.choices", std::vector<int32_t>{EndingRules::Choice{0, 0, true}.pack()});
}

}  // namespace

Archive to_current_format(Archive archive) {
  if (archive.file_version() == 1) {
    convert_tokenizer(archive);
    convert_lemmatizer(archive);
  }
  return archive;
}

}  // namespace pydfs
