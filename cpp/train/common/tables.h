// Gives the groups of a model their tables, with every weight zero.
#pragma once

#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "features/stored_groups.h"
#include "train/common/corpus.h"

namespace pydfs {

// Counts the distinct features of one group that the data shows it.
class FeatureCounter {
 public:
  explicit FeatureCounter(const TemplateGroup& source)
      : group_(source.templates, kMaxTableBits, 1), seen_(group_.table_size()) {}

  void show(const Context& context, Span<const Part> parts);
  double count() const { return count_; }

 private:
  Group group_;
  std::vector<bool> seen_;
  double count_ = 0;
  GroupScratch scratch_;
};

// Tables reach their largest size long before this many words are counted.
constexpr size_t kWordsToCount = 1'000'000;

// Shows the counters each word of the sample in its sentence.
void show_words(const Sample& sample, const WordClasses& classes,
                std::vector<FeatureCounter>& counters);

// A table is sized by its features, so that small groups stay in the cache. `show_data` takes
// the counters of all the groups of this kind in `templates`. `extra_bits` raises the limit on a
// size.
void add_tables(std::string_view templates, GroupKind kind, uint32_t row_size, Archive& archive,
                const std::function<void(std::vector<FeatureCounter>&)>& show_data,
                int extra_bits = 0);

template <class Key>
std::vector<Key> most_frequent_first(const std::map<Key, size_t>& counts) {
  std::vector<Key> keys;
  for (const auto& entry : counts) keys.push_back(entry.first);
  std::stable_sort(keys.begin(), keys.end(),
                   [&](auto& a, auto& b) { return counts.at(a) > counts.at(b); });
  return keys;
}

}  // namespace pydfs
