#include "train/blank_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "parse/model.h"
#include "train/learner.h"

namespace pydfs {
namespace {

constexpr double kMarkerGain = 0.45;  // in nats for each word of the class
constexpr double kSlotsPerFeature = 3, kSlotsPerLabelFeature = 4;
// Small treebanks leave more of their features to wrong arcs, and can afford the room.
constexpr double kSmallTable = 1 << 18, kSmallTableGrowth = 3;
constexpr int kLargestTableBits = 21;

template <class Visit>
void for_each_arc(const Sample& sample, Visit visit) {
  for (const Example& example : sample.examples()) {
    for (int word = 1; word <= example.size(); ++word) {
      if (example.heads[word] != kNoHead) visit(example, example.heads[word], word);
    }
  }
}

int class_of(const TagSet& tags, const Example& example, int word) {
  return word == 0 ? 0 : tags.class_of(example.words[word - 1].atoms[kAtomUpos]);
}

std::vector<std::string> most_frequent_first(const std::map<std::string, size_t>& counts) {
  std::vector<std::string> names;
  for (const auto& entry : counts) names.push_back(entry.first);
  std::stable_sort(names.begin(), names.end(),
                   [&](auto& a, auto& b) { return counts.at(a) > counts.at(b); });
  return names;
}

std::string as_lines(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += name + '\n';
  return text;
}

void count_tags(const Sample& sample, Archive& archive) {
  std::map<std::string, size_t> counts;
  for (const Example& example : sample.examples()) {
    for (auto& word : example.words) ++counts[sample.corpus().tag_name(word.atoms[kAtomUpos])];
  }
  archive.put("tags", as_lines(most_frequent_first(counts)));
}

// A menu lists the labels seen in its place, the likeliest first. A place that was never seen
// takes the commonest label of its side, or else UD's most general one.
void count_labels(const Sample& sample, const TagSet& tags, Archive& archive) {
  using Counts = std::map<std::string, size_t>;
  Counts everywhere, on_root[2];
  std::vector<Counts> by_menu(LabelSet::kMenus);
  for_each_arc(sample, [&](const Example& example, int head, int word) {
    if (example.labels[word] == kNoLabel) return;
    const std::string& name = sample.corpus().label_names()[example.labels[word]];
    ++everywhere[name];
    ++on_root[head == 0][name];
    ++by_menu[LabelSet::menu_number(class_of(tags, example, word), head, word)][name];
  });
  if (on_root[true].empty()) everywhere["root"] += ++on_root[true]["root"];
  if (on_root[false].empty()) everywhere["dep"] += ++on_root[false]["dep"];
  const std::vector<std::string> names = most_frequent_first(everywhere);
  std::vector<int16_t> menus;
  std::vector<int32_t> starts{0};
  for (int menu = 0; menu < LabelSet::kMenus; ++menu) {
    Counts& counts = by_menu[menu];
    if (counts.empty()) ++counts[most_frequent_first(on_root[LabelSet::is_root_menu(menu)])[0]];
    for (const std::string& name : most_frequent_first(counts)) {
      menus.push_back(
          static_cast<int16_t>(std::find(names.begin(), names.end(), name) - names.begin()));
    }
    starts.push_back(static_cast<int32_t>(menus.size()));
  }
  archive.put("labels", as_lines(names));
  archive.put("labels.menus", std::move(menus));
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

// The longest arc seen for each pair of tags and direction, with slack for what was not seen.
void measure_lengths(const Sample& sample, const TagSet& tags, Archive& archive) {
  std::vector<int16_t> lengths(2 * kTagClasses * kTagClasses, 0);
  for_each_arc(sample, [&](const Example& example, int head, int word) {
    const size_t row = Model::length_row(class_of(tags, example, word), head > word);
    int16_t& longest = lengths[row + class_of(tags, example, head)];
    if (head != 0) longest = std::max(longest, static_cast<int16_t>(std::abs(head - word)));
  });
  for (int16_t& length : lengths) length = static_cast<int16_t>(length + length / 4 + 2);
  archive.put("lengths", std::move(lengths));
}

// A table is sized by the distinct features of gold arcs, so that small groups stay in the cache.
int choose_table_bits(const Sample& sample, const TagSet& tags, const TemplateGroup& source) {
  const Group group(source.templates, kMaxTableBits, 1);
  std::vector<bool> seen(group.table_size());
  double features = 0;
  Context context;
  Keys keys;
  IndexScratch scratch;
  std::vector<Part> parts;
  for (const Example& example : sample.examples()) {
    const std::vector<int> heads = heads_or_root(example);
    context.load(example.words, tags);
    context.read_tree(heads);
    parts.clear();
    for (int word = 1; word <= example.size(); ++word) {
      parts.push_back(make_part(heads[word], word, word - 1, distance_code(heads[word], word)));
    }
    group.compute_all_keys(context, keys);
    const uint32_t* indices = group.indices(context, keys, parts, scratch);
    for (size_t part = 0; part < parts.size(); ++part, indices += group.stride()) {
      for (size_t lane = 0; lane < group.size(); ++lane) {
        if (!seen[indices[lane]]) features += lane < group.single_weights() ? 1 : kBetweenClasses;
        seen[indices[lane]] = true;
      }
    }
  }
  double slots = features * (source.kind == kLabelGroup ? kSlotsPerLabelFeature : kSlotsPerFeature);
  slots = std::max(slots, std::min(slots * kSmallTableGrowth, kSmallTable));
  return std::clamp(static_cast<int>(std::ceil(std::log2(slots + 1))), kMinTableBits + 2,
                    kLargestTableBits);
}

void add_tables(const Sample& sample, std::string_view templates, Archive& archive) {
  const TagSet tags(archive);
  const LabelSet labels(archive);
  std::vector<uint8_t> bits;
  size_t counts[kGroupKinds] = {};
  for (const TemplateGroup& source : parse_templates(templates, "templates")) {
    bits.push_back(static_cast<uint8_t>(choose_table_bits(sample, tags, source)));
    const Group group(source.templates, bits.back(), labels.row_size(source.kind));
    archive.put(Model::table_name(source.kind, counts[source.kind]++),
                std::vector<int16_t>(group.table_size()));
  }
  archive.put("templates", std::string(templates));
  archive.put("table_bits", std::move(bits));
  archive.put("winners.weights", std::vector<int16_t>(size_t{1} << kWinnerTableBits));
  archive.put("winners.meta", std::vector<int32_t>(counts[kArcGroup] * kWinnerMetaFeatures));
  for (std::string_view selection : kSelections) {
    std::vector<int32_t> row(1 + Thresholds::count(counts[kArcGroup]), Thresholds::kOff);
    row[0] = 0;
    archive.put("curve." + std::string(selection), std::move(row));
    archive.put("confidence." + std::string(selection),
                std::vector<int16_t>(kConfidenceKnots, 500));
  }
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
  measure_lengths(sample, tags, archive);
  add_tables(sample, templates, archive);
  return archive;
}

}  // namespace pydfs
