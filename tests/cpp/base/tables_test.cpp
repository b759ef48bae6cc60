#include <random>

#include "base/compact_table.h"
#include "base/memo.h"
#include "check.h"

using namespace pydfs;

TEST(a_memo_keeps_its_results_as_it_grows) {
  Memo<uint64_t, 65536> memo;
  constexpr uint64_t kKeys = 5000;
  size_t computed = 0;
  for (int pass = 0; pass < 2; ++pass) {
    for (uint64_t key = 0; key < 2 * kKeys; key += 2)
      CHECK(memo.get(key, [&] { return ++computed, 3 * key; }) == 3 * key);
  }
  CHECK(computed == kKeys);
}

TEST(a_full_memo_computes_again) {
  Memo<uint64_t, 1024> memo;
  std::mt19937_64 random(1);
  for (int turn = 0; turn < 50000; ++turn) {
    const uint64_t key = 2 * (random() % 10000);
    CHECK(memo.get(key, [&] { return 3 * key; }) == 3 * key);
  }
}

TEST(the_sum_of_weights_is_that_of_single_lookups) {
  constexpr uint32_t kOffset = 1 << 19;
  std::mt19937 random(1);
  CompactTable::Entries entries;
  for (int at = 0; at < 20000; ++at)
    entries.emplace_back(random(), 1 + random() % (2 * kOffset - 1));
  Archive archive;
  archive.put("weights", CompactTable::build(entries));
  const CompactTable table(archive, "weights");
  for (int turn = 0; turn < 5000; ++turn) {
    std::vector<uint32_t> keys;
    int32_t expected = 0;
    for (int at = 0; at < turn % 21; ++at) {
      keys.push_back(at % 2 ? random() : entries[random() % entries.size()].first);
      if (const uint32_t value = table.find(keys.back()))
        expected += static_cast<int32_t>(value - kOffset);
    }
    CHECK(table.sum(keys, kOffset) == expected);
  }
}
