#include <random>

#include "check.h"
#include "dense/entity_recognizer.h"

using namespace pydfs;

TEST(the_entity_decoder_finds_the_best_of_all_well_formed_sequences) {
  constexpr int kTags = 5, kIllFormed = -1'000'000;
  std::mt19937 random(12);
  EntityDecoder decoder;
  for (int round = 0; round < 500; ++round) {
    const int words = 1 + round % 5;
    std::vector<int16_t> scores(words * kTags);
    for (int16_t& score : scores) score = int16_t(int(random() % 4001) - 2000);
    const auto total = [&](auto&& tag_at) {
      int sum = 0;
      for (int word = 0, before = 0; word < words; ++word) {
        const int tag = tag_at(word);
        if (tag > 0 && tag % 2 == 0 && before != tag && before != tag - 1) return kIllFormed;
        if (tag % 2 == 1) sum -= EntityDecoder::kStartCost;
        if (tag % 2 == 1 && (before == tag || before == tag + 1))
          sum -= EntityDecoder::kAdjacencyCost;
        sum += scores[word * kTags + (before = tag)];
      }
      return sum;
    };
    int best = kIllFormed;
    for (int code = 0; code < 3125; ++code) {
      best = std::max(best, total([rest = code](int) mutable {
                        return std::exchange(rest, rest / kTags) % kTags;
                      }));
    }
    const Span<const uint8_t> path = decoder.decode(scores.data(), kTags, words, kTags);
    CHECK(total([&](int word) { return int{path[word]}; }) == best);
  }
}
