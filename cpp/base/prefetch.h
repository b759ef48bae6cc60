#pragma once

namespace pydfs {

// Asks for memory that will be read soon. GCC takes a function or a loop that only prefetches to
// have no effect, and deletes it, unless it also has a statement such as this `asm`.
template <int kLocality = 3>
inline void prefetch_line(const void* address) {
  __builtin_prefetch(address, 0, kLocality);
  asm volatile("");
}

}  // namespace pydfs
