#include "base/buffer.h"

#include <algorithm>
#include <random>
#include <thread>

#include "check.h"

using namespace pydfs;

namespace {

// Grows and frees buffers at random, each filled with a mark of its own.
bool buffers_keep_their_marks(uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<Buffer<uint32_t>> buffers(40);
  bool intact = true;
  for (int turn = 0; turn < 1500; ++turn) {
    const uint32_t number = random() % buffers.size(), mark = seed << 8 | number;
    Buffer<uint32_t>& buffer = buffers[number];
    intact &= std::count(buffer.begin(), buffer.end(), mark) == ptrdiff_t(buffer.size());
    buffer = Buffer<uint32_t>(1 + random() % (1 << random() % 18), mark);
    intact &= reinterpret_cast<uintptr_t>(buffer.data()) % 64 == 0;
  }
  return intact;
}

}  // namespace

TEST(buffers_never_overlap_on_any_thread) {
  bool other = false;
  std::thread thread([&] { other = buffers_keep_their_marks(1); });
  const bool own = buffers_keep_their_marks(2);
  thread.join();
  CHECK(own && other);
}
