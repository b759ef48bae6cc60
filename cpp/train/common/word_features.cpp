#include "train/common/word_features.h"

namespace pydfs {

std::vector<Part> load_untagged(const Corpus& corpus, size_t sentence, const WordClasses& classes,
                                Context& context) {
  std::vector<WordCode> codes;
  std::vector<Part> parts;
  for (const Corpus::Ids& word : corpus.ids(sentence)) {
    classes.encode(corpus.forms()[word.form], codes.emplace_back().atoms);
    parts.push_back(make_part(0, static_cast<int>(codes.size()), 0, 0));
  }
  context.load_words(codes);
  return parts;
}

std::vector<uint32_t> word_features(const Sample& sample, const WordClasses& classes,
                                    std::string_view templates) {
  constexpr int kBits = 31;  // No table is made, so collisions can be rare.
  const Group group(parse_templates(templates, "templates").at(0).templates, kBits,
                    kClassesPerVector);
  Context context;
  GroupScratch scratch;
  std::vector<uint32_t> features;
  for (const int32_t sentence : sample.sentences()) {
    const std::vector<Part> parts = load_untagged(sample.corpus(), sentence, classes, context);
    const uint32_t* indices = group.indices(context, parts, scratch);
    for (size_t word = 0; word < parts.size(); ++word, indices += group.stride()) {
      features.insert(features.end(), indices, indices + group.size());
    }
  }
  return features;
}

}  // namespace pydfs
