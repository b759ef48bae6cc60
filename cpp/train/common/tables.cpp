#include "train/common/tables.h"

#include <cmath>

#include "train/common/word_features.h"

namespace pydfs {
namespace {

// Small treebanks leave more of their features unseen, and can afford the room.
constexpr double kSmallTable = 1 << 20, kSmallTableGrowth = 8;

struct Room {
  double slots_per_feature;
  int max_bits;  // These keep a model with the default templates under 40 MB.
};
// There is an entry for each kind of group.
constexpr Room kRoom[kGroupKinds] = {{3, 22}, {3, 22}, {4, 21}, {3, 19}, {6, 18}, {8, 20}, {6, 19}};

}  // namespace

void FeatureCounter::show(const Context& context, Span<const Part> parts) {
  const uint32_t* indices = group_.indices(context, parts, scratch_);
  for (size_t part = 0; part < parts.size(); ++part, indices += group_.stride()) {
    for (size_t lane = 0; lane < group_.size(); ++lane) {
      if (!seen_[indices[lane]]) count_ += lane < group_.single_weights() ? 1 : kBetweenClasses;
      seen_[indices[lane]] = true;
    }
  }
}

void show_words(const Sample& sample, const WordClasses& classes,
                std::vector<FeatureCounter>& counters) {
  const Corpus& corpus = sample.corpus();
  Context context;
  size_t words = 0;
  for (const int32_t sentence : sample.sentences()) {
    const std::vector<Part> parts = load_untagged(corpus, sentence, classes, context);
    int word = 0;
    for (const Corpus::Ids& ids : corpus.ids(sentence))
      context.row(++word)[kAtomUpos] = hash_text(corpus.analysis(ids).coarse_tag());
    for (FeatureCounter& counter : counters) counter.show(context, parts);
    if ((words += parts.size()) > kWordsToCount) break;
  }
}

void add_tables(std::string_view templates, GroupKind kind, uint32_t row_size, Archive& archive,
                const std::function<void(std::vector<FeatureCounter>&)>& show_data,
                int extra_bits) {
  std::vector<TemplateGroup> sources;
  for (TemplateGroup& source : parse_templates(templates, "templates")) {
    if (source.kind == kind) sources.push_back(std::move(source));
  }
  std::vector<FeatureCounter> counters(sources.begin(), sources.end());
  if (!counters.empty()) show_data(counters);

  std::string text;
  std::vector<uint8_t> all_bits;
  for (size_t number = 0; number < sources.size(); ++number) {
    double slots = counters[number].count() * kRoom[kind].slots_per_feature;
    slots = std::max(slots, std::min(slots * kSmallTableGrowth, kSmallTable));
    const int bits = std::clamp(static_cast<int>(std::ceil(std::log2(slots + 1))),
                                kMinTableBits + 2, kRoom[kind].max_bits + extra_bits);
    const size_t size = Group(sources[number].templates, bits, row_size).table_size();
    archive.put(table_name(kind, number), std::vector<Weight>(size));
    all_bits.push_back(static_cast<uint8_t>(bits));
    text.append("[").append(kGroupNames[kind]).append("]\n");
    for (const Template& one : sources[number].templates) text += one.text + '\n';
  }
  archive.put(array_name("templates", kind), std::move(text));
  archive.put(array_name("table_bits", kind), std::move(all_bits));
}

}  // namespace pydfs
