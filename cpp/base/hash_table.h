#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/archive.h"
#include "base/prefetch.h"

namespace pydfs {

// A read-only map from hashes to numbers, over an array of key and value pairs in a model.
class HashTable {
 public:
  static constexpr int32_t kAbsent = -1;

  // Every value must be below `limit`. Throws ModelError.
  HashTable(const Archive& archive, const std::string& name, int64_t limit)
      : pairs_(archive.get<int32_t>(name)), mask_(pairs_.size() - 2) {
    bool valid = pairs_.size() >= 2 && (pairs_.size() & (pairs_.size() - 1)) == 0, has_gap = false;
    for (size_t at = 1; at < pairs_.size(); at += 2) {
      valid &= pairs_[at] >= kAbsent && pairs_[at] < limit;
      has_gap |= pairs_[at] == kAbsent;
    }
    check_model(valid && has_gap, name + " is not a table");
  }

  bool empty() const { return pairs_.size() == 2; }

  int32_t find(uint32_t key) const {
    for (size_t at = key & mask_;; at = (at + 2) & mask_) {
      if (pairs_[at + 1] == kAbsent || static_cast<uint32_t>(pairs_[at]) == key) {
        return pairs_[at + 1];
      }
    }
  }
  void prefetch(uint32_t key) const { prefetch_line(&pairs_[key & mask_]); }

  std::map<uint32_t, int32_t> entries() const {
    std::map<uint32_t, int32_t> all;
    for (size_t at = 0; at < pairs_.size(); at += 2) {
      if (pairs_[at + 1] != kAbsent) all.emplace(pairs_[at], pairs_[at + 1]);
    }
    return all;
  }

  static std::vector<int32_t> build(const std::map<uint32_t, int32_t>& entries) {
    size_t size = 2;
    while (size < 4 * entries.size()) size *= 2;
    std::vector<int32_t> pairs(size, kAbsent);
    for (const auto& [key, value] : entries) {
      size_t at = key & (size - 2);
      while (pairs[at + 1] != kAbsent) at = (at + 2) & (size - 2);
      pairs[at] = static_cast<int32_t>(key);
      pairs[at + 1] = value;
    }
    return pairs;
  }

 private:
  Span<const int32_t> pairs_;
  size_t mask_;
};

}  // namespace pydfs
