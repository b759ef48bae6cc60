#include "base/simd.h"

#include <cstdlib>
#include <string_view>

namespace pydfs {

bool uses_avx2() {
#if defined(__x86_64__)
  static const bool chosen = [] {
    const char* variable = std::getenv("PYDFS_PORTABLE");
    const std::string_view portable = variable ? variable : "";
    return (portable.empty() || portable == "0") && __builtin_cpu_supports("avx2") &&
           __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  }();
  return chosen;
#else
  return false;
#endif
}

}  // namespace pydfs
