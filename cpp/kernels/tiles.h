// Intel's AMX, which multiplies whole tiles of sixteen rows of 64 bytes. It is in assembly because
// GCC's intrinsics do not tell the compiler which memory they read.
#pragma once

#include <cstddef>
#include <cstdint>

#include "platform/cpu.h"

#ifdef PYDFS_X86
namespace pydfs {

constexpr int kTileHeight = 16, kTileBytes = 64;

// The sums for one or two tiles of rows, by two tiles of columns. Other libraries on the thread
// shape the tiles their own way, so they are claimed for one product and then given back.
class Tiles {
 public:
  static constexpr int kRows = 2 * kTileHeight, kSumsInRow = 2 * kTileBytes / sizeof(int32_t);

  Tiles() { asm volatile("ldtilecfg %0" ::"m"(kShapes)); }
  ~Tiles() { asm volatile("tilerelease"); }
  Tiles(const Tiles&) = delete;

  // Every row starts from the same sums.
  void start(const void* sums, bool is_tall) {
    load<0>(sums, 0), load<1>(beside(sums), 0);
    if (is_tall) load<2>(sums, 0), load<3>(beside(sums), 0);
  }

  // `left` has its rows end to end. A row of `right` has four bytes of each column.
  void add(const void* left, const void* right, size_t stride, bool is_tall) {
    load<4>(left, kTileBytes), load<6>(right, stride), multiply<0, 4, 6>();
    load<7>(beside(right), stride), multiply<1, 4, 7>();
    if (!is_tall) return;
    load<5>(static_cast<const char*>(left) + kTileHeight * kTileBytes, kTileBytes);
    multiply<2, 5, 6>(), multiply<3, 5, 7>();
  }

  template <class Sum>
  void finish(Sum (*sums)[kSumsInRow], bool is_tall) {
    store<0>(sums[0]), store<1>(sums[0] + kSumsInRow / 2);
    if (is_tall) store<2>(sums[kTileHeight]), store<3>(sums[kTileHeight] + kSumsInRow / 2);
  }

 private:
  struct alignas(64) Shapes {
    uint8_t palette[16];
    uint16_t bytes[16];
    uint8_t rows[16];
  };
  static constexpr Shapes kShapes = {
      {1}, {64, 64, 64, 64, 64, 64, 64, 64}, {16, 16, 16, 16, 16, 16, 16, 16}};

  static const void* beside(const void* tile) {
    return static_cast<const char*>(tile) + kTileBytes;
  }
  template <int kTile>
  static void load(const void* from, size_t stride) {
    asm volatile("tileloadd (%0,%1,1), %%tmm%c2" ::"r"(from), "r"(stride), "i"(kTile) : "memory");
  }
  template <int kTile>
  static void store(void* to) {
    asm volatile("tilestored %%tmm%c2, (%0,%1,1)" ::"r"(to), "r"(size_t{2 * kTileBytes}), "i"(kTile)
                 : "memory");
  }
  template <int kSums, int kLeft, int kRight>
  static void multiply() {
    asm volatile("tdpbusd %%tmm%c2, %%tmm%c1, %%tmm%c0" ::"i"(kSums), "i"(kLeft), "i"(kRight));
  }
};

}  // namespace pydfs
#endif
