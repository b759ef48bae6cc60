#include "base/compact_table.h"

#include <algorithm>

namespace pydfs {

// Returns false, with some entry lost, if the table is too full.
bool CompactTable::insert(uint32_t key, uint32_t value, std::vector<int32_t>& slots) const {
  constexpr uint32_t kMaxMoves = 2000;
  if (value == 0 || find(key) != 0) return true;
  auto entry = static_cast<int32_t>((key & kCheckMask) << kValueBits | value);
  size_t bucket = scaled(key);
  for (uint32_t move = 0; move < kMaxMoves; ++move) {
    int32_t* first = &slots[bucket * kBucket];
    int32_t* gap = std::find(first, first + kBucket, 0);
    std::swap(entry, gap != first + kBucket ? *gap : first[hash_pair(key, move) % kBucket]);
    if (entry == 0) return true;
    bucket = other(bucket, static_cast<uint32_t>(entry) >> kValueBits);
  }
  return false;
}

std::vector<int32_t> CompactTable::build(const Entries& entries) {
  for (size_t buckets = entries.size() / kBucket + 1;;) {
    buckets += buckets / 16 + 1;
    std::vector<int32_t> slots(buckets * kBucket);
    const CompactTable table(slots);
    const auto fits = [&](auto entry) { return table.insert(entry.first, entry.second, slots); };
    if (std::all_of(entries.begin(), entries.end(), fits)) return slots;
  }
}

}  // namespace pydfs
