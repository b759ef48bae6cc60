// Caches what the network computes from a word alone: its first vector, and its contribution to the
// first layer's gates. Words repeat, so most lookups hit.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "dense/network.h"
#include "dense/word_keys.h"

namespace pydfs {

class TypeCache {
 public:
  explicit TypeCache(const Network& network);

  // Sets `entries[i]` for each word. The entries stay valid until the next call.
  void find(Span<const Analysis* const> words, const uint8_t** entries);

 private:
  static constexpr int kWays = 4;
  static constexpr size_t kSets = 2048;
  struct alignas(64) Set {
    uint64_t keys[kWays];
    uint32_t last_used[kWays];  // the number of a call; 0 for an empty way
    uint32_t entries[kWays];
  };

  uint8_t* replace(Set& set, uint64_t key);
  void compute(size_t first, int count);

  const Network& network_;
  const Kernels& kernels_ = kernels_for(instructions());
  const size_t entry_size_;
  Buffer<Set> sets_;
  std::shared_ptr<char> entries_;
  uint32_t entry_count_ = 0, call_ = 0;
  Buffer<uint8_t> overflow_;  // for words whose set is full of others from the same call

  std::vector<uint64_t> keys_;
  std::vector<const Analysis*> missed_;
  std::vector<uint8_t*> missed_entries_;
  std::vector<std::pair<size_t, size_t>> uncached_words_;  // places among the words, and the missed
  Buffer<int16_t> sums_;
  Buffer<uint8_t> inputs_;
};

}  // namespace pydfs
