// Vectors for workspaces, allocated in huge pages. With ordinary pages, page faults would take a
// fifth of the time for a short document.
#pragma once

#include <cstddef>
#include <vector>

namespace pydfs {

// Freed blocks are kept for other buffers, so the process keeps its peak memory.
void* allocate_block(size_t bytes);
void free_block(void* block, size_t bytes);

template <class T>
struct BlockAllocator {
  using value_type = T;
  BlockAllocator() = default;
  template <class Other>
  BlockAllocator(const BlockAllocator<Other>&) {}

  T* allocate(size_t count) { return static_cast<T*>(allocate_block(count * sizeof(T))); }
  void deallocate(T* block, size_t count) { free_block(block, count * sizeof(T)); }
  bool operator==(const BlockAllocator&) const { return true; }
  bool operator!=(const BlockAllocator&) const { return false; }
};

template <class T>
using Buffer = std::vector<T, BlockAllocator<T>>;

}  // namespace pydfs
