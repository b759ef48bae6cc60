// Nanoseconds a word for each phase of `pydfs parse`, beside what its look-ups must cost.
#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <random>

#include "pipeline/chunk_parser.h"
#include "platform/clock.h"

using namespace pydfs;

constexpr int kTurns = 3;

// Independent loads of random bytes, as a group makes them.
static double gather_nanoseconds(size_t table_bytes) {
  constexpr size_t kBatch = 2048, kBatches = 4000;
  void* mapped = mmap(nullptr, table_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
#ifdef MADV_HUGEPAGE
  madvise(mapped, table_bytes, MADV_HUGEPAGE);
#endif
  const Span<int8_t> table(static_cast<int8_t*>(mapped), table_bytes);
  std::fill(table.begin(), table.end(), 1);
  std::mt19937 random;
  std::vector<uint32_t> indices(kBatch * kBatches);
  for (uint32_t& index : indices) index = random() % table_bytes;
  double best = 1e9;
  for (int turn = 0; turn < kTurns; ++turn) {
    const double start = thread_seconds();
    int32_t total = 0;
#pragma GCC unroll 8
    for (const uint32_t index : indices) {
      total += table[index];
      asm volatile("" : "+r"(total));
    }
    best = std::min(best, thread_seconds() - start);
  }
  munmap(mapped, table_bytes);
  return 1e9 * best / double(indices.size());
}

struct Turn {
  Stopwatch stopwatch;
  Stats stats;
};

static Turn parse_file(const Pipeline& model, const Options& options, const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError(path + ": cannot be opened");
  const auto read = [&](std::string& bytes) {
    const size_t size = bytes.size();
    bytes.resize(size + Chunker::kReadBytes);
    bytes.resize(size + file.read(&bytes[size], Chunker::kReadBytes).gcount());
    return bytes.size() > size;
  };
  Chunker chunks(read, path, ends_with(path, ".txt") ? Format::kText : Format::kConllu);
  ChunkParser parser(model);
  Stats stats;
  Chunk chunk;
  parser.stopwatch().start();
  for (Parsed parsed; chunks.next(chunk); parsed.clear()) {
    parser.parse(chunk, options, [](size_t) { return 1; }, parsed);
    stats.add(parsed.stats);
  }
  return {parser.stopwatch(), stats};
}

static void report(const Pipeline& model, const Options& options, const std::string& path) {
  std::vector<Turn> turns;
  for (int turn = 0; turn < kTurns; ++turn) turns.push_back(parse_file(model, options, path));
  const auto words = static_cast<double>(turns[0].stats.words);
  double total = 0;
  for (int phase = 0; phase < kPhases; ++phase) {
    double best = 1e9;
    for (const Turn& turn : turns) best = std::min(best, turn.stopwatch.seconds(Phase(phase)));
    total += best;
    std::printf("| %s | %.0f |\n", kPhaseNames[phase].data(), 1e9 * best / words);
  }
  std::printf("| All | %.0f |\n\n", 1e9 * total / words);

  const double look_ups = double(turns[0].stats.cost.spent) / words;
  size_t largest = 0, all = 0;
  for (const Group& group : model.parser.groups(kArcGroup)) {
    largest = std::max(largest, group.table_size());
    all += group.table_size();
  }
  for (const size_t bytes : {size_t{16} << 10, largest, all}) {
    const double each = gather_nanoseconds(bytes);
    std::printf("%.0f look-ups at random in %zu KiB, at %.2f each: %.0f\n", look_ups, bytes >> 10,
                each, look_ups * each);
  }
}

int main(int count, char** arguments) {
  if (count < 2 || count > 4) {
    std::cerr << "usage: " << arguments[0] << " FILE.conllu|FILE.txt [MODEL [MAX_LOSS]]\n";
    return 2;
  }
  try {
    const Pipeline model = Pipeline::load(count > 2 ? arguments[2] : PYDFS_MODEL);
    const double max_loss = count > 3 ? std::stod(arguments[3]) : 0.2;
    report(model, {model.parser.thresholds("dynamic", max_loss)}, arguments[1]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
