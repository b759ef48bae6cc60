#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/hash.h"

namespace pydfs {

// Stands for a text in a memo. Unlike an atom, it is wide enough never to collide by chance.
inline uint64_t fingerprint(std::string_view text, uint64_t before = 0) {
  return hash_step(hash_bytes(text), before + text.size());
}

// Remembers a pure function's latest results. Words repeat, so most calls end here.
template <class Value, size_t kSlots>
class Memo {
 public:
  template <class Compute>
  const Value& get(uint64_t key, Compute compute) {
    if (slots_.empty()) slots_.resize(kSlots);
    Slot& slot = slots_[key / 2 % kSlots];
    if (slot.key != (key | 1)) slot = {key | 1, compute()};
    return slot.value;
  }
  void prefetch(uint64_t key) const {
    if (!slots_.empty()) __builtin_prefetch(&slots_[key / 2 % kSlots]);
  }

 private:
  struct alignas(sizeof(Value) == 24 ? 32 : 8) Slot {  // Then none lies in two cache lines.
    uint64_t key;                                      // odd, once it is in use
    Value value;
  };
  std::vector<Slot> slots_;
};

}  // namespace pydfs
