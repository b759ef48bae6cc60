#include "platform/memory.h"

#include <cstdint>
#include <exception>
#include <new>

#ifndef _WIN32
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace pydfs {

std::shared_ptr<char> allocate_pages(size_t bytes) {
  std::align_val_t alignment{kCacheLine};
#ifdef MADV_HUGEPAGE
  if (bytes >= kHugePage) alignment = std::align_val_t{kHugePage};
#endif
  auto* start = static_cast<char*>(operator new(bytes, alignment));
#ifdef MADV_HUGEPAGE
  if (bytes >= kHugePage) madvise(start, bytes, MADV_HUGEPAGE);
#endif
  return {start, [alignment](char* memory) { operator delete(memory, alignment); }};
}

void release_pages([[maybe_unused]] const char* start, [[maybe_unused]] size_t bytes) {
#ifdef MADV_DONTNEED
  const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const size_t skipped = -reinterpret_cast<uintptr_t>(start) % page;
  if (bytes > skipped)
    madvise(const_cast<char*>(start) + skipped, (bytes - skipped) / page * page, MADV_DONTNEED);
#endif
}

void allocate_exception_state() {
  [[maybe_unused]] const volatile int count = std::uncaught_exceptions();
}

void call_around_fork([[maybe_unused]] void (*before)(), [[maybe_unused]] void (*after)()) {
#ifndef _WIN32
  pthread_atfork(before, after, after);
#endif
}

}  // namespace pydfs
