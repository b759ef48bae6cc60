#include "bindings.h"
#include "language/chooser.h"

namespace pydfs::bindings {
namespace {

// Returns the language's code and name. A text may lean on `words` earlier ones in the fallback.
py::tuple identify(const LanguageChooser& chooser, std::string_view text, float words) {
  LanguageHistory history;
  history.add(chooser.fallback(), words);
  const Language language = chooser.identify(text, history);
  if (language == chooser.unknown()) return py::make_tuple(kUndetermined, py::none());
  return py::make_tuple(chooser.identifier().code(language), chooser.identifier().name(language));
}

// For training: arrays with each word's text, hash, name flag and number of features, and then
// all the features.
py::tuple sample_words(const std::vector<std::string_view>& texts) {
  std::vector<int32_t> owners, counts;
  std::vector<uint32_t> hashes;
  std::vector<uint8_t> names;
  std::vector<uint16_t> features;
  SampleWords sample;
  for (size_t at = 0; at < texts.size(); ++at) {
    sample.read(texts[at]);
    for (const SampleWords::Word& word : sample.words()) {
      owners.push_back(at), hashes.push_back(word.hash), names.push_back(word.is_name);
      counts.push_back(word.features);
      features.insert(features.end(), sample.features(word).begin(), sample.features(word).end());
    }
  }
  return py::make_tuple(to_array(owners), to_array(hashes), to_array(names), to_array(counts),
                        to_array(features));
}

py::array_t<uint32_t> common_word_filter(const std::vector<std::vector<uint32_t>>& words,
                                         size_t size) {
  std::vector<uint32_t> filter(std::max<size_t>(size, 1));
  for (size_t language = 0; language < words.size(); ++language) {
    for (const uint32_t hash : words[language])
      LanguageIdentifier::add_common_word(hash, language, filter);
  }
  return to_array(filter);
}

}  // namespace

void register_languages(py::module_& module) {
  using Identifier = LanguageIdentifier;
  py::class_<Identifier, std::shared_ptr<Identifier>>(module, "LanguageIdentifier")
      .def(py::init([](const std::string& path) {
        return std::make_shared<Identifier>(Archive::load(path));
      }))
      .def("find",
           [](const Identifier& identifier, std::string_view name) {
             const Language language = identifier.find(name);
             const bool is_known = language < identifier.languages();
             return is_known ? std::optional(identifier.code(language)) : std::nullopt;
           })
      .def_property_readonly("checksum", &Identifier::checksum)
      .def_static("sample_words", sample_words)
      .def_static("common_word_filter", common_word_filter)
      .def_readonly_static("WIDTH", &Identifier::kWidth)
      .def_readonly_static("FEATURE_BITS", &SampleWords::kFeatureBits)
      .def_readonly_static("NAME_WEIGHT", &Identifier::kNameWeight)
      .def_readonly_static("EMBEDDING_SCALE", &Identifier::kEmbeddingScale)
      .def_readonly_static("OUTPUT_SCALE", &Identifier::kOutputScale)
      .def_readonly_static("COVERAGE_SCALE", &Identifier::kCoverageScale);
  py::class_<LanguageChooser>(module, "LanguageChooser")
      .def(py::init<std::shared_ptr<Identifier>, std::vector<std::string>>())
      .def("identify", identify, "text"_a, "words"_a = 0);
  module.attr("UNDETERMINED") = kUndetermined;
}

}  // namespace pydfs::bindings
