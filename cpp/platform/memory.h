#pragma once

#include <cstddef>
#include <memory>

namespace pydfs {

constexpr size_t kCacheLine = 64, kHugePage = 2 << 20;

// Memory that is not cleared. It starts on a cache line and, if it is large and the system has
// them, lies in huge pages, which are quicker both to fill and to look things up in.
std::shared_ptr<char> allocate_pages(size_t bytes);

// Has `before` called ahead of every fork, and `after` in both processes. Windows does not fork.
void call_around_fork(void (*before)(), void (*after)());

}  // namespace pydfs
