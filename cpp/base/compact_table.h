#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/archive.h"
#include "base/hash.h"
#include "base/prefetch.h"

namespace pydfs {

// A read-only map from hashes to 20-bit numbers, in about four bytes an entry. It keeps only 12
// bits of a key, so one absent key in 500 finds another's value. A cuckoo table with four slots
// to a bucket.
class CompactTable {
 public:
  static constexpr int kValueBits = 20;
  using Entries = std::vector<std::pair<uint32_t, uint32_t>>;

  // Throws ModelError.
  CompactTable(const Archive& archive, const std::string& name)
      : CompactTable(archive.get<int32_t>(name)) {
    check_model(!slots_.empty() && slots_.size() % kBucket == 0, name + " is not a table");
  }

  bool empty() const {
    return std::all_of(slots_.begin(), slots_.end(), [](int32_t slot) { return slot == 0; });
  }

  // 0 if the key is absent.
  uint32_t find(uint32_t key) const {
    const Bucket found = match(key);
    return found[0] | found[1] | found[2] | found[3];
  }

  // Adds up the values of the keys that it has, each less `offset`, for a table of weights.
  int32_t sum(Span<const uint32_t> keys, uint32_t offset) const {
    Bucket sums = {};
    for (const uint32_t key : keys) {
      const Bucket found = match(key);
      sums += found - (offset & reinterpret_cast<Bucket>(found != 0));
    }
    return static_cast<int32_t>(sums[0] + sums[1] + sums[2] + sums[3]);
  }

  void prefetch(uint32_t key) const {
    const size_t first = scaled(key);
    prefetch_line(&slots_[first * kBucket]);
    prefetch_line(&slots_[other(first, key & kCheckMask) * kBucket]);
  }

  // Of two keys that the table cannot tell apart, the earlier is kept.
  static std::vector<int32_t> build(const Entries& entries);

 private:
  static constexpr size_t kBucket = 4;
  static constexpr uint32_t kCheckMask = (1 << (32 - kValueBits)) - 1;
  using Bucket = uint32_t __attribute__((vector_size(4 * kBucket)));

  explicit CompactTable(Span<const int32_t> slots) : slots_(slots) {}
  // The key's value is in one lane, and the others are 0.
  Bucket match(uint32_t key) const {
    const uint32_t check = key & kCheckMask;
    const size_t first = scaled(key);
    Bucket found = {};
    for (const size_t bucket : {first, other(first, check)}) {
      Bucket slots;
      std::memcpy(&slots, &slots_[bucket * kBucket], sizeof slots);
      found |= slots & reinterpret_cast<Bucket>(slots >> kValueBits == check);
    }
    return found & ((1 << kValueBits) - 1);
  }
  bool insert(uint32_t key, uint32_t value, std::vector<int32_t>& slots) const;
  size_t scaled(uint32_t hash) const { return hash * uint64_t{slots_.size() / kBucket} >> 32; }
  size_t other(size_t bucket, uint32_t check) const {
    const size_t sum = scaled(small_atom(check + 1));
    return sum - bucket + (sum < bucket ? slots_.size() / kBucket : 0);
  }

  Span<const int32_t> slots_;
};

}  // namespace pydfs
