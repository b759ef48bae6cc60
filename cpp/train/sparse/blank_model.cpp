#include "train/sparse/blank_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "sparse/sparse_model.h"
#include "train/common/learner.h"
#include "train/common/tables.h"
#include "train/sparse/lengths.h"

namespace pydfs {
namespace {

constexpr double kMarkerGain = 0.45;  // in nats for each word of the class

// Labels are counted in the treebank alone, since a teacher's odd mistakes would make every list
// longer.
template <class Visit>
void for_each_arc(const Sample& sample, Visit visit) {
  for (const Example& example : sample.examples()) {
    if (example.model_labelled) continue;
    for (int word = 1; word <= example.size(); ++word) {
      if (example.heads[word] != kNoHead) visit(example, example.heads[word], word);
    }
  }
}

int class_of(const TagSet& tags, const Example& example, int word) {
  return word == 0 ? 0 : tags.class_of(example.words[word - 1].atoms[kAtomUpos]);
}

std::string as_lines(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += name + '\n';
  return text;
}

void count_tags(const Sample& sample, Archive& archive) {
  std::map<int32_t, size_t> counts;
  for (const Example& example : sample.examples()) {
    for (const WordCode& word : example.words) ++counts[word.atoms[kAtomUpos]];
  }
  std::vector<int32_t> classes = most_frequent_first(counts);
  classes.resize(std::min<size_t>(classes.size(), kTagClasses - 2));
  archive.put("tags.classes", std::move(classes));
}

// A list has the labels seen with its tag and side, the likeliest first. A combination that was
// never seen takes the commonest label of its side, or else UD's most general one.
void count_labels(const Sample& sample, const TagSet& tags, Archive& archive) {
  using Counts = std::map<std::string, size_t>;
  Counts everywhere, on_root[2];
  std::vector<Counts> by_menu(LabelSet::kLabelLists), if_guessed(LabelSet::kLabelLists);
  for_each_arc(sample, [&](const Example& example, int head, int word) {
    if (example.labels[word] == kNoLabel) return;
    const std::string& name = sample.corpus().labels()[example.labels[word]];
    ++everywhere[name];
    ++on_root[head == 0][name];
    ++by_menu[LabelSet::list_number(class_of(tags, example, word), head, word)][name];
    const int predicted = tags.class_of(example.predicted[word - 1].atoms[kAtomUpos]);
    ++if_guessed[LabelSet::list_number(predicted, head, word)][name];
  });
  // A common mistake of the tagger's should not rule the right label out.
  for (int label_list = 0; label_list < LabelSet::kLabelLists; ++label_list) {
    size_t total = 0;
    for (const auto& entry : if_guessed[label_list]) total += entry.second;
    for (const auto& [name, count] : if_guessed[label_list]) {
      if (count >= 3 && count * 200 >= total) by_menu[label_list].try_emplace(name, 0);
    }
  }
  if (on_root[true].empty()) everywhere["root"] += ++on_root[true]["root"];
  if (on_root[false].empty()) everywhere["dep"] += ++on_root[false]["dep"];
  const std::vector<std::string> names = most_frequent_first(everywhere);
  std::vector<int16_t> label_lists;
  std::vector<int32_t> starts{0};
  for (int label_list = 0; label_list < LabelSet::kLabelLists; ++label_list) {
    Counts& counts = by_menu[label_list];
    if (counts.empty())
      ++counts[most_frequent_first(on_root[LabelSet::is_root_list(label_list)])[0]];
    for (const std::string& name : most_frequent_first(counts)) {
      label_lists.push_back(
          static_cast<int16_t>(std::find(names.begin(), names.end(), name) - names.begin()));
    }
    starts.push_back(static_cast<int32_t>(label_lists.size()));
  }
  archive.put("labels", as_lines(names));
  archive.put("labels.menus", std::move(label_lists));
  archive.put("labels.menu_starts", std::move(starts));
}

// Markers are closed classes that say much about how their head attaches, as "of" does for its
// noun. The measure is how much likelier they make that attachment than the head's tag alone does.
void rank_markers(const Sample& sample, const TagSet& tags, Span<uint8_t> ranks) {
  using Attachment = std::tuple<int, int, bool>;  // label, class of its head, direction
  const auto attachment = [&](const Example& example, int word) {
    const int head = example.heads[word];
    return Attachment{example.labels[word], class_of(tags, example, head), head < word};
  };
  std::map<std::pair<int, Attachment>, double> by_tag;
  std::map<std::tuple<int, int, Attachment>, double> by_child;
  double tag_totals[kTagClasses] = {}, child_totals[kTagClasses][kTagClasses] = {};
  std::set<uint32_t> forms[kTagClasses];
  for_each_arc(sample, [&](const Example& example, int head, int word) {
    const int tag = class_of(tags, example, word), head_tag = class_of(tags, example, head);
    ++by_tag[{tag, attachment(example, word)}];
    ++tag_totals[tag];
    forms[tag].insert(example.words[word - 1].atoms[kAtomForm]);
    if (head == 0 || example.heads[head] == kNoHead) return;
    ++by_child[{tag, head_tag, attachment(example, head)}];
    ++child_totals[tag][head_tag];
  });
  double gains[kTagClasses] = {};
  for (const auto& [key, count] : by_child) {
    const auto& [tag, head_tag, how] = key;
    const double prior = by_tag[{head_tag, how}] / tag_totals[head_tag];
    // Leaving one out keeps rare tags from looking informative by chance.
    const double posterior = (count - 1 + 5 * prior) / (child_totals[tag][head_tag] + 4);
    gains[tag] += count * std::log(posterior / prior) / tag_totals[tag];
  }
  for (int tag = 1; tag < kTagClasses; ++tag) {
    const auto types = static_cast<double>(forms[tag].size());
    const bool closed = types > 0 && types <= 3 * std::sqrt(tag_totals[tag]);
    if (closed && gains[tag] >= kMarkerGain) {
      ranks[tag] = static_cast<uint8_t>(std::min(gains[tag] * 64, 255.0));
    }
  }
}

void show_gold_arcs(const Sample& sample, const TagSet& tags,
                    std::vector<FeatureCounter>& counters) {
  Context context;
  std::vector<Part> parts;
  size_t words = 0;
  for (const Example& example : sample.examples()) {
    const std::vector<int> heads = heads_or_root(example);
    context.load(example.words, tags);
    context.read_tree(heads);
    parts.clear();
    for (int word = 1; word <= example.size(); ++word) {
      parts.push_back(make_part(heads[word], word, word - 1, distance_code(heads[word], word)));
    }
    for (FeatureCounter& counter : counters) counter.show(context, parts);
    if ((words += parts.size()) > kWordsToCount) break;
  }
}

void add_parser_tables(const Sample& sample, std::string_view templates, Archive& archive) {
  const TagSet tags(archive);
  const LabelSet labels(archive);
  for (const GroupKind kind : {kArcGroup, kSiblingGroup, kLabelGroup, kVineGroup}) {
    add_tables(templates, kind, labels.row_size(kind), archive,
               [&](auto& counters) { show_gold_arcs(sample, tags, counters); });
  }
  const size_t stages = archive.text(array_name("table_bits", kArcGroup)).size();
  archive.put("winners.weights", std::vector<int16_t>(size_t{1} << kWinnerTableBits));
  Model::add_blank_tuning(stages, archive);
}

}  // namespace

Archive blank_model(const Sample& sample, std::string_view templates) {
  Archive archive;
  archive.put("style", std::vector<uint8_t>{true, sample.corpus().single_root()});
  count_tags(sample, archive);
  const Span<uint8_t> ranks = archive.put("tags.marker_ranks", std::vector<uint8_t>(kTagClasses));
  const TagSet tags(archive);
  count_labels(sample, tags, archive);
  rank_markers(sample, tags, ranks);
  archive.put("lengths", learn_length_dictionaries(sample, tags));
  add_parser_tables(sample, templates, archive);
  return archive;
}

}  // namespace pydfs
