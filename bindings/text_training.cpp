#include "bindings.h"
#include "morphology/lemma_model.h"
#include "text/unicode.h"
#include "tokenize/tokenizer.h"
#include "train/text/text_trainers.h"

namespace pydfs::bindings {
namespace {

// Returns how many tokens the text has.
size_t count_raw_text(WordCounts& counts, const Archive& archive, const py::function& read,
                      const std::string& source) {
  Chunker chunks = chunks_of(read, source, Format::kText);
  const ReleasedGil released;
  const TokenizerModel model(archive);
  Tokenizer tokenizer(model);
  std::vector<Token> tokens;
  size_t total = 0;
  for (Chunk chunk; chunks.next(chunk); total += tokens.size()) {
    if (const size_t at = find_invalid_utf8(chunk.text); at != chunk.text.npos)
      chunk.fail(at, kNotUtf8);
    tokenizer.tokenize(chunk.text, tokens);
    counts.add_raw_text(chunk.text, tokens);
  }
  return total;
}

// In nats. It is 0 if the dictionary has the word under this UPOS, and None if it cannot tell.
py::object cost_of_tag(const LemmaModel& model, std::string_view form, std::string_view upos) {
  if (model.empty()) return py::none();
  const TagCode tag{hash_text(upos)};
  std::string lemma;
  const TagEvidence evidence = model.find(form, tag, WordPlace::kInside, lemma);
  if (evidence == TagEvidence::kNone || evidence == TagEvidence::kNoAuxiliary) return py::none();
  const int cost = evidence == TagEvidence::kUnlisted ? model.cost_of_absence(tag.upos) : 0;
  return py::float_(static_cast<double>(cost) / EndingRules::kCostUnit);
}

}  // namespace

void register_text_training(py::module_& module) {
  py::class_<Normalizer>(module, "Normalizer")
      .def(py::init<const Archive&>(), py::keep_alive<1, 2>())
      .def("__call__", &Normalizer::normalized);
  using Words = std::vector<std::string>;
  using Spellings = TokenizerRules::Spellings;
  using Table = std::map<std::string, std::string>;
  py::class_<TokenizerRules>(module, "TokenizerRules")
      .def(py::init<Archive, Words, Words, Words, Table, decltype(TokenizerRules::ambiguous),
                    Spellings, Spellings, Spellings, Words>());
  py::class_<LemmaModel>(module, "LemmaModel")
      .def(py::init<const Archive&>(), py::keep_alive<1, 2>())
      .def("cost_of_tag", cost_of_tag);
  py::class_<WordCounts>(module, "WordCounts")
      .def(py::init<const Sample&, Lexicon, TokenizerRules>())
      .def("add_segmented_text", &WordCounts::add_segmented_text, WithoutGil())
      .def("add_model_labelled", &WordCounts::add_model_labelled, WithoutGil())
      .def("add_raw_text", count_raw_text)
      .def_property_readonly("unspaced", [](const WordCounts& counts) {
        return counts.style().splits != LetterSplits::kNoLetters;
      });
  module.def("train_tokenizer", train_tokenizer, WithoutGil());
  module.def(
      "train_lemmas",
      [](const WordCounts& counts, const Archive& words, const Sample& sample) {
        return train_lemmas(words, sample, counts.lexicon());
      },
      WithoutGil());
}

}  // namespace pydfs::bindings
