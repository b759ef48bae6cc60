#pragma once

#include <cstddef>
#include <memory>

namespace pydfs {

constexpr size_t kCacheLine = 64, kHugePage = 2 << 20;

// Memory that is not cleared. It starts on a cache line and, if it is large and the system has
// them, lies in huge pages, which are quicker both to fill and to look things up in.
std::shared_ptr<char> allocate_pages(size_t bytes);

// Gives the system back the whole pages among these bytes, which come from `allocate_pages` and are
// never read again.
void release_pages(const char* start, size_t bytes);

// Call this when a thread starts its work. In a shared library, the C++ runtime allocates a
// thread's exception state on first use, and ends the process if it cannot. That first use must not
// be the throwing of std::bad_alloc.
void allocate_exception_state();

// Has `before` called ahead of every fork, and `after` in both processes. Windows does not fork.
void call_around_fork(void (*before)(), void (*after)());

}  // namespace pydfs
