#include "base/buffer.h"

#include <array>
#include <mutex>
#include <new>
#include <utility>

#include "platform/memory.h"

namespace pydfs {
namespace {

// Larger blocks are rare. A sanitizer sees overruns only in blocks that come from `new`.
#ifdef PYDFS_SANITIZED
constexpr size_t kMaxPooledBytes = 0;
#else
constexpr size_t kMaxPooledBytes = kHugePage / 8;
#endif

// Each size is at most a quarter above the one before it.
struct SizeClass {
  explicit SizeClass(size_t wanted) {
    for (; bytes < wanted; ++number) bytes += (bytes / kCacheLine / 4 + 1) * kCacheLine;
  }
  size_t number = 0, bytes = kCacheLine;
};

class Pool {
 public:
  static Pool& shared() {
    static Pool* const pool = [] {
      Pool* const made = new Pool;
      call_around_fork(lock, unlock);  // A child must not inherit a mutex that is held.
      return made;
    }();
    return *pool;
  }

  void* take(SizeClass size) {
    const std::lock_guard held(mutex_);
    if (void*& block = freed_[size.number]) return std::exchange(block, next_after(block));
    if (left_ < size.bytes) add_page();
    return pages_.back().get() + (left_ -= size.bytes);
  }

  void give(void* block, SizeClass size) {
    const std::lock_guard held(mutex_);
    next_after(block) = std::exchange(freed_[size.number], block);
  }

 private:
  static void lock() { mutex_.lock(); }
  static void unlock() { mutex_.unlock(); }
  static void*& next_after(void* block) { return *static_cast<void**>(block); }

  void add_page() {
    pages_.push_back(allocate_pages(kHugePage));
    left_ = kHugePage;
  }

  static inline std::mutex mutex_;
  std::array<void*, 64> freed_{};  // a linked list for each size
  std::vector<std::shared_ptr<char>> pages_;
  size_t left_ = 0;
};

}  // namespace

void* allocate_block(size_t bytes) {
  if (bytes > kMaxPooledBytes) return operator new(bytes, std::align_val_t{kCacheLine});
  return Pool::shared().take(SizeClass(bytes));
}

void free_block(void* block, size_t bytes) {
  if (bytes > kMaxPooledBytes) return operator delete(block, std::align_val_t{kCacheLine});
  Pool::shared().give(block, SizeClass(bytes));
}

}  // namespace pydfs
