#pragma once

#include <algorithm>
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
// It grows with the vocabulary of the text, so that a short one touches little memory.
template <class Value, size_t kMaxPairs>
class Memo {
 public:
  // Valid until the next call.
  template <class Compute>
  const Value& get(uint64_t key, Compute compute) {
    if (room_ == 0) grow();
    auto& [latest, other] = pairs_[key / 2 & mask_];
    if (latest.key != (key | 1)) {
      if (other.key != (key | 1)) other = {key | 1, compute()}, --room_;
      std::swap(latest, other);
    }
    return latest.value;
  }
  void prefetch(uint64_t key) const {
    if (!pairs_.empty()) prefetch_line(&pairs_[key / 2 & mask_]);
  }

 private:
  struct Slot {
    uint64_t key;  // odd, once it is in use
    Value value;
  };
  using Pairs = Buffer<std::array<Slot, 2>>;
  static constexpr size_t kFirstPairs = 256, kGrowth = 4;
  static_assert(kMaxPairs >= kFirstPairs && (kMaxPairs & (kMaxPairs - 1)) == 0);

  void grow() {
    const size_t size = std::clamp(kGrowth * pairs_.size(), kFirstPairs, kMaxPairs);
    const Pairs old = std::exchange(pairs_, Pairs(size));
    mask_ = size - 1;
    room_ = size < kMaxPairs ? size : SIZE_MAX;
    for (const auto& pair : old) {
      for (const Slot& slot : pair) {
        auto& [latest, other] = pairs_[slot.key / 2 & mask_];
        if (slot.key != 0) (latest.key == 0 ? latest : other) = slot;
      }
    }
  }

  Pairs pairs_;
  size_t mask_ = 0, room_ = 0;  // It grows after `room_` more misses.
};

}  // namespace pydfs
