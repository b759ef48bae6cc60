#pragma once

namespace pydfs {

// CPU time that the calling thread has used.
double thread_seconds();

}  // namespace pydfs
