#include <algorithm>
#include <random>

#include "check.h"
#include "dense/entity_recognizer.h"

using namespace pydfs;

namespace {

constexpr int kTags = 5;

// Tries every sequence of tags.
std::vector<uint8_t> best_sequence(const std::vector<int16_t>& scores, int words) {
  std::vector<uint8_t> best, tags(words);
  int best_total = -1'000'000;
  for (int code = 0; code < 3125; ++code) {
    int total = 0, before = 0, rest = code;
    bool is_well_formed = true;
    for (int word = 0; word < words; before = tags[word++], rest /= kTags) {
      const int tag = tags[word] = uint8_t(rest % kTags);
      is_well_formed &= tag == 0 || tag % 2 == 1 || before == tag || before == tag - 1;
      total += scores[word * kTags + tag] - tag % 2 * EntityDecoder::kStartCost;
    }
    if (is_well_formed && total > best_total) best_total = total, best = tags;
  }
  return best;
}

}  // namespace

TEST(the_entity_decoder_finds_the_best_sequence_and_joins_doubtful_neighbours) {
  std::mt19937 random(12);
  EntityDecoder decoder;
  int joined = 0, kept_apart = 0;
  for (int round = 0; round < 500; ++round) {
    const int words = 1 + round % 5;
    std::vector<int16_t> scores(words * kTags);
    for (int16_t& score : scores) score = int16_t(int(random() % 4001) - 2000);
    std::vector<uint8_t> wanted = best_sequence(scores, words);
    for (int word = 1; word < words; ++word) {
      const int tag = wanted[word];
      if (tag % 2 == 0 || (wanted[word - 1] + 1) / 2 != (tag + 1) / 2) continue;
      const int16_t* own = &scores[word * kTags + tag];
      const bool joins = own[0] - own[1] < EntityDecoder::kSureLead;
      wanted[word] += joins, joined += joins, kept_apart += !joins;
    }
    const Span<const uint8_t> path = decoder.decode(scores.data(), kTags, words, kTags);
    CHECK(std::equal(path.begin(), path.end(), wanted.begin(), wanted.end()));
  }
  CHECK(joined > 0 && kept_apart > 0);
}
