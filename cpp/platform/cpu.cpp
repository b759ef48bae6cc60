#include "platform/cpu.h"

#include <cstdint>
#include <cstdlib>
#include <initializer_list>

#if defined(PYDFS_X86)
#include <cpuid.h>
#ifdef __linux__
#include <sys/syscall.h>
#include <unistd.h>
#endif
#elif defined(PYDFS_ARM) && defined(__linux__)
#include <sys/auxv.h>
#elif defined(PYDFS_ARM) && defined(_WIN32)
#include <windows.h>
#endif

namespace pydfs {
namespace {

[[maybe_unused]] bool has_all(uint64_t bits, uint64_t wanted) { return (bits & wanted) == wanted; }

#if defined(PYDFS_X86)

struct Leaf {
  explicit Leaf(unsigned number, unsigned part = 0) {
    __get_cpuid_count(number, part, &eax, &ebx, &ecx, &edx);
  }
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
};

// Returns the registers that the operating system saves on a context switch (XCR0).
uint32_t saved_registers() {
  uint32_t low, high;
  asm volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}

// A compiler takes a target to include the older features too, so those are checked as well.
unsigned supported_levels() {
  constexpr uint32_t kYmm = 0x06, kZmm = 0xE0, kLzcnt = 1 << 5, kAvxVnniBit = 1 << 4;
  const Leaf basic(1), extended(7);
  const bool avx2 = has_all(basic.ecx, bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT |
                                           bit_XSAVE | bit_OSXSAVE | bit_AVX) &&
                    has_all(saved_registers(), kYmm) &&
                    has_all(extended.ebx, bit_AVX2 | bit_BMI | bit_BMI2) &&
                    has_all(Leaf(0x80000001).ecx, kLzcnt);
  if (!avx2) return 0;
  const bool vnni = extended.eax >= 1 && has_all(Leaf(7, 1).eax, kAvxVnniBit);
  // The CPUs that slow down for AVX-512 are older than its VBMI2.
  const bool avx512 = has_all(saved_registers(), kZmm) && has_all(basic.ecx, bit_FMA | bit_F16C) &&
                      has_all(extended.ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512VL) &&
                      has_all(extended.ecx, bit_AVX512VBMI2 | bit_AVX512VNNI);
  constexpr uint32_t kTileRegisters = 3 << 17, kTilesOfBytesAndBfloats = 13 << 22;
  const bool amx = avx512 && has_all(saved_registers(), kTileRegisters) &&
                   has_all(extended.edx, kTilesOfBytesAndBfloats);
  return 1 << kAvx2 | vnni << kAvxVnni | avx512 << kAvx512 | amx << kAmx;
}

#elif defined(PYDFS_ARM)

bool has_dot_products() {
#if defined(__ARM_FEATURE_DOTPROD)
  return true;  // The whole program was compiled for such a CPU, as it is on every Mac.
#elif defined(PYDFS_NEON_DOT) && defined(__linux__)
  constexpr uint64_t kArmv82 = HWCAP_ASIMD | HWCAP_CRC32 | HWCAP_ATOMICS | HWCAP_ASIMDRDM;
  return has_all(getauxval(AT_HWCAP), kArmv82 | HWCAP_ASIMDDP);
#elif defined(PYDFS_NEON_DOT) && defined(_WIN32)
  return IsProcessorFeaturePresent(PF_ARM_V82_DP_INSTRUCTIONS_AVAILABLE);
#else
  return false;
#endif
}

unsigned supported_levels() { return 1 << kNeon | has_dot_products() << kNeonDot; }

#else

unsigned supported_levels() { return 0; }

#endif

// Linux lets a process use AMX once it has asked. Other systems have not been tried.
bool may_use_tiles() {
#if defined(PYDFS_X86) && defined(__linux__)
  constexpr int kRequestPermission = 0x1023, kTileData = 18;
  static const bool granted = syscall(SYS_arch_prctl, kRequestPermission, kTileData) == 0;
  return granted;
#else
  return false;
#endif
}

}  // namespace

bool cpu_supports(Instructions level) {
  static const unsigned levels = supported_levels() | 1 << kPortable;
  return (levels >> level & 1) && (level != kAmx || may_use_tiles());
}

Instructions instructions() {
  static const Instructions chosen = [] {
    const char* limit = std::getenv("PYDFS_INSTRUCTIONS");
    Instructions best = kPortable;
    for (const Instructions level : {kPortable, kAvx2, kAvxVnni, kAvx512, kAmx, kNeon, kNeonDot}) {
      if (cpu_supports(level)) best = level;
      if (limit && limit == kInstructionNames[level]) break;
    }
    return best;
  }();
  return chosen;
}

}  // namespace pydfs
