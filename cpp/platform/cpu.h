// The instruction sets that kernels are compiled for. A function marked with one of the macros
// below may run only if `instructions()` includes its level, or if `cpu_supports` that level.
#pragma once

#include <string_view>

#if defined(PYDFS_NO_INTRINSICS)
#elif defined(__x86_64__)
#define PYDFS_X86 1
#define PYDFS_AVX2_FEATURES "avx2,bmi,bmi2,lzcnt,popcnt"
#define PYDFS_AVX2 __attribute__((target(PYDFS_AVX2_FEATURES)))
#define PYDFS_AVXVNNI __attribute__((target(PYDFS_AVX2_FEATURES ",avxvnni")))
#define PYDFS_AVX512 \
  __attribute__((target(PYDFS_AVX2_FEATURES ",avx512f,avx512bw,avx512vl,avx512vbmi2,avx512vnni")))
#elif defined(__aarch64__)
#define PYDFS_ARM 1
#if defined(__ARM_FEATURE_DOTPROD)
#define PYDFS_NEON_DOT
#elif !defined(__clang__)
#define PYDFS_NEON_DOT __attribute__((target("arch=armv8.2-a+dotprod")))
#elif __clang_major__ >= 16
#define PYDFS_NEON_DOT __attribute__((target("dotprod")))
#endif
#endif

namespace pydfs {

// From kAvx2 to kAmx, each includes AVX2. kAvx512 has its own VNNI, and may lack AVX-VNNI.
// kAmx includes kAvx512.
enum Instructions { kPortable, kAvx2, kAvxVnni, kAvx512, kAmx, kNeon, kNeonDot };
constexpr std::string_view kInstructionNames[] = {"portable", "avx2", "avxvnni", "avx512",
                                                  "amx",      "neon", "neondot"};

// Whether this build has such code, and the CPU and the system have every feature that it may use.
bool cpu_supports(Instructions level);

// The best that is supported, up to the one that the environment variable PYDFS_INSTRUCTIONS names.
Instructions instructions();

}  // namespace pydfs
