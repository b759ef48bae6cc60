#include "train/sparse/ranking.h"

#include <algorithm>
#include <limits>

#include "train/sparse/sentence_parser.h"

namespace pydfs {
namespace {

// For every word whose gold head is a candidate: its rivals' scores, relative to the gold arc's.
struct ScoreCache {
  size_t templates = 0;
  std::vector<size_t> first_rival{0};  // by word
  std::vector<int32_t> chosen;         // by rival: the total of the templates chosen so far
  std::vector<int16_t> by_template;    // by rival, then template
  size_t words = 0, unopposed = 0;
};

class ScoreCollector : public Observer {
 public:
  ScoreCollector(const SparseScorer& scorer, size_t first, size_t last, ScoreCache& cache)
      : scorer_(scorer), first_(first), last_(last), cache_(cache) {}

  Span<const int> gold;

  void proposed(const Batch& batch) override {
    const Arcs& arcs = batch.arcs;
    const int words = batch.last_word();
    gold_places_.assign(words + 1, -1);
    for (size_t place = 0; place < arcs.open().size(); ++place) {
      const Part& arc = arcs.open()[place];
      if (arc.head() == gold[arc.modifier()])
        gold_places_[arc.modifier()] = static_cast<int>(place);
    }
    for (int word = 1; word <= words; ++word) {
      cache_.words += gold[word] != kNoHead;
      cache_.unopposed +=
          arcs.open_range(word).size() == 0 && arcs.best_heads()[word] == gold[word];
      if (gold_places_[word] < 0) continue;
      cache_.first_rival.push_back(cache_.first_rival.back() + arcs.open_range(word).size() - 1);
    }
    start_ = cache_.chosen.size();
    cache_.chosen.resize(cache_.first_rival.back());
    cache_.by_template.resize(cache_.chosen.size() * cache_.templates);
    column_ = 0;
  }

  void scored(const Batch& batch, size_t stage) override {
    if (stage >= last_) return;
    const Arcs& arcs = batch.arcs;
    const Group& group = scorer_.model().groups(kArcGroup)[stage];
    const uint32_t* indices = group.indices(scorer_.context(batch), arcs.open(), scratch_);
    const auto weight = [&](size_t place, size_t lane) {
      return group.contribution(scorer_.context(batch), arcs.open()[place], lane,
                                indices[place * group.stride() + lane]);
    };
    size_t rival = start_;
    for (int place = 0; place < static_cast<int>(arcs.open().size()); ++place) {
      const int right = gold_places_[arcs.open()[place].modifier()];
      if (right < 0 || right == place) continue;
      if (stage < first_) {
        cache_.chosen[rival] = arcs.open_scores()[place] - arcs.open_scores()[right];
      } else {
        int16_t* row = &cache_.by_template[rival * cache_.templates + column_];
        for (size_t lane = 0; lane < group.size(); ++lane) {
          row[lane] = static_cast<int16_t>(weight(place, lane) - weight(right, lane));
        }
      }
      ++rival;
    }
    if (stage >= first_) column_ += group.size();
  }

 private:
  const SparseScorer& scorer_;
  size_t first_, last_, start_ = 0, column_ = 0;
  ScoreCache& cache_;
  std::vector<int> gold_places_;
  GroupScratch scratch_;
};

// For each template: how many words' gold arcs would be ahead of all rivals if it came next.
std::vector<int32_t> count_right(const ScoreCache& cache) {
  const size_t templates = cache.templates;
  std::vector<int32_t> right(templates);
  std::vector<int16_t> strongest(templates);
  vectorised([&] {
    for (size_t word = 0; word + 1 < cache.first_rival.size(); ++word) {
      int16_t* top = strongest.data();
      std::fill_n(top, templates, std::numeric_limits<int16_t>::min());
      for (size_t rival = cache.first_rival[word]; rival < cache.first_rival[word + 1]; ++rival) {
        constexpr int32_t kOutOfReach = 8 * kScoreUnit;
        if (cache.chosen[rival] < -kOutOfReach) continue;
        const auto chosen = static_cast<int16_t>(std::min(cache.chosen[rival], kOutOfReach));
        const int16_t* row = &cache.by_template[rival * templates];
        for (size_t t = 0; t < templates; ++t) {
          top[t] = std::max(top[t], static_cast<int16_t>(chosen + row[t]));
        }
      }
      for (size_t t = 0; t < templates; ++t) right[t] += top[t] < 0;
    }
  });
  return right;
}

}  // namespace

std::vector<RankedTemplate> rank_templates(const SparseModel& model, const Sample& held_out,
                                           size_t first, size_t last) {
  const std::vector<Group>& groups = model.groups(kArcGroup);
  std::vector<std::string> names;
  for (size_t number = first; number < last; ++number) {
    for (const Template& source : groups.at(number).templates()) names.push_back(source.text);
  }
  ScoreCache cache;
  cache.templates = names.size();
  SparseScorer scorer(model);
  ScoreCollector collector(scorer, first, last, cache);
  SentenceParser parser(scorer);
  for (const Example& example : held_out.examples()) {
    collector.gold = example.heads;
    parser.find_heads(example.words, Thresholds(groups.size()), &collector);
  }

  std::vector<RankedTemplate> ranking;
  std::vector<size_t> taken;
  while (taken.size() < names.size()) {
    std::vector<int32_t> right = count_right(cache);
    for (size_t column : taken) right[column] = -1;
    const size_t best = std::max_element(right.begin(), right.end()) - right.begin();
    taken.push_back(best);
    const double words = static_cast<double>(std::max<size_t>(cache.words, 1));
    ranking.push_back({names[best], 100 * double(right[best] + cache.unopposed) / words});
    for (size_t rival = 0; rival < cache.chosen.size(); ++rival) {
      cache.chosen[rival] += cache.by_template[rival * cache.templates + best];
    }
  }
  return ranking;
}

}  // namespace pydfs
