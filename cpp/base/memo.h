#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "base/buffer.h"
#include "base/hash.h"
#include "base/prefetch.h"

namespace pydfs {

// A 64-bit cache key for a text. Unlike a 32-bit atom, it is too wide to collide by chance.
inline uint64_t fingerprint(std::string_view text, uint64_t before = 0) {
  return hash_step(hash_bytes(text), before + text.size());
}

// A two-way set-associative cache of a pure function's results. Words repeat, so most calls hit.
template <class Value, size_t kPairs>
class Memo {
 public:
  // Valid until the next call.
  template <class Compute>
  const Value& get(uint64_t key, Compute compute) {
    if (pairs_.empty()) pairs_.resize(kPairs);
    auto& [latest, other] = pairs_[key / 2 % kPairs];
    if (latest.key != (key | 1)) {
      if (other.key != (key | 1)) other = {key | 1, compute()};
      std::swap(latest, other);
    }
    return latest.value;
  }
  void prefetch(uint64_t key) const {
    if (!pairs_.empty()) prefetch_line(&pairs_[key / 2 % kPairs]);
  }

 private:
  struct Slot {
    uint64_t key;  // odd, once it is in use
    Value value;
  };
  Buffer<std::array<Slot, 2>> pairs_;
};

}  // namespace pydfs
