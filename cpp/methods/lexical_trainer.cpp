#include "methods/lexical_trainer.h"

#include <unordered_map>

#include "lexical/word_statistics.h"

namespace pydfs {
namespace {

constexpr uint32_t kAny = WordStatistics::kAnyWord;

class ContextCounter {
 public:
  void add(const Example& example) {
    std::vector<uint32_t> children(2 * (example.size() + 1));
    const auto form = [&](int word) { return example.words[word - 1].atoms[kAtomForm]; };
    for (int word = 1; word <= example.size(); ++word) {
      const int gold = example.heads[word];
      if (gold == kNoHead) continue;
      ++children[2 * gold + (word < gold)];
      count(kAny, form(word), WordStatistics::kFromRoot, gold == 0, 1);
      count(kAny, kAny, WordStatistics::kFromRoot, gold == 0, 1);
      for (int head = 1; head <= example.size(); ++head) {
        if (head == word) continue;
        const int setting = distance_code(head, word);
        count_with_any(form(head), setting, head == gold, 1);
        count(kAny, form(word), setting, head == gold, 1);
        if (std::abs(head - word) <= WordStatistics::kMaxPairDistance)
          count(form(head), form(word), setting, head == gold, 1);
      }
    }
    for (int head = 1; head <= example.size(); ++head) {
      for (const bool leftward : {false, true}) {
        const uint32_t taken = children[2 * head + leftward];
        count_with_any(form(head), WordStatistics::stop_setting(leftward, false), !taken, 1);
        if (taken)
          count_with_any(form(head), WordStatistics::stop_setting(leftward, true), 1, taken);
      }
    }
  }

  std::vector<int32_t> table() const {
    std::map<uint32_t, int32_t> entries;
    for (const auto& [key, counts] : counts_)
      entries[key] = WordStatistics::entry(counts.first, counts.second);
    return HashTable::build(entries);
  }

 private:
  void count(uint32_t head, uint32_t modifier, int setting, uint32_t events, uint32_t trials) {
    auto& counts = counts_[WordStatistics::context_key(head, modifier, setting)];
    counts.first += events, counts.second += trials;
  }
  void count_with_any(uint32_t head, int setting, uint32_t events, uint32_t trials) {
    for (const uint32_t word : {head, kAny}) count(word, kAny, setting, events, trials);
  }

  std::unordered_map<uint32_t, std::pair<uint32_t, uint32_t>> counts_;  // events and trials
};

}  // namespace

Archive count_word_contexts(const Sample& sample) {
  ContextCounter counter;
  for (const Example& example : sample.examples()) counter.add(example);
  Archive archive;
  archive.put("lexical.contexts", counter.table());
  return archive;
}

}  // namespace pydfs
