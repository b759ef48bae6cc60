// Nanoseconds a word for each phase of `pydfs parse`, and the matrix kernel beside the core's peak.
#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <random>

#include "dense/linear.h"
#include "kernels/kernels.h"
#include "kernels/tiles.h"
#include "pipeline/chunk_parser.h"
#include "platform/clock.h"

using namespace pydfs;

constexpr int kRepetitions = 3;

// Multiplications a second, in the best repetition.
template <class Work>
static double rate_of(double multiplications, Work work) {
  constexpr int kCalls = 5000;
  double best = 1e9;
  for (int run = 0; run < kRepetitions; ++run) {
    const double start = thread_seconds();
    for (int call = 0; call < kCalls; ++call) work();
    best = std::min(best, thread_seconds() - start);
  }
  return kCalls * multiplications / best;
}

static double kernel_rate(int inputs, int outputs) {
  constexpr int kRows = 48;
  // About as large as trained ones, since that decides how long AVX2 can keep its sums short.
  std::vector<int8_t> weights(inputs * outputs);
  std::minstd_rand generator;
  for (int8_t& weight : weights) weight = int8_t(int(generator() % 41) - 20);
  const Linear linear({StoredMatrix(weights, {}, outputs)}, 2);
  const std::vector<uint8_t> row(inputs, 1);
  const std::vector<const uint8_t*> rows(kRows, row.data());
  Buffer<int16_t> out(kRows * outputs);
  const Matrix matrix = linear.matrix();
  return rate_of(kRows * inputs * outputs, [&] {
    kernels_for(instructions()).multiply(matrix, {rows.data(), inputs}, {}, kRows, out.data());
  });
}

// Products that depend on nothing and read no memory; 0 for other instruction sets.
static double peak_rate() {
#ifdef PYDFS_X86
  constexpr int kRounds = 500, kSums = 12, kBytes = 64;
  if (instructions() == kAmx) {
    const Tiles tiles;
    return rate_of(kRounds * 4 * kTileHeight * kTileHeight * kTileBytes, [] {
      for (int round = 0; round < kRounds; ++round)
        asm volatile(".irp n,0,1,2,3\ntdpbusd %%tmm6, %%tmm4, %%tmm\\n\n.endr" ::);
    });
  }
  if (instructions() == kAvx2) {
    return rate_of(kRounds * kSums * kBytes / 2, [] {
      for (int round = 0; round < kRounds; ++round) {
        asm volatile(
            ".irp n,0,1,2,3,4,5,6,7,8,9,10,11\n"
            "vpmaddubsw %%ymm14, %%ymm15, %%ymm\\n\n"
            ".endr" ::
                : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",
                  "xmm10", "xmm11");
      }
      asm volatile("vzeroupper");
    });
  }
  if (instructions() != kAvx512) return 0;
  return rate_of(kRounds * kSums * kBytes, [] {
    for (int round = 0; round < kRounds; ++round) {
      asm volatile(
          ".irp n,16,17,18,19,20,21,22,23,24,25,26,27\n"
          "vpdpbusd %%zmm30, %%zmm31, %%zmm\\n\n"
          ".endr" ::);
    }
  });
#else
  return 0;
#endif
}

struct Run {
  Stopwatch stopwatch;
  Stats stats;
};

static Run parse_file(const ModelSet& model, const std::string& path) {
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
  Carry carry;
  const Stopwatch& stopwatch = parser.start_stopwatch();
  for (Parsed parsed; chunks.next(chunk); parsed.clear()) {
    parser.parse({&chunk, 1}, {}, without_waiting(carry), parsed);
    stats.add(parsed.stats);
  }
  return {stopwatch, stats};
}

static void report(const ModelSet& model, const std::string& path) {
  std::vector<Run> runs;
  for (int run = 0; run < kRepetitions; ++run) runs.push_back(parse_file(model, path));
  const auto words = static_cast<double>(runs[0].stats.words);
  double total = 0;
  for (int phase = 0; phase < kPhases; ++phase) {
    double best = 1e9;
    for (const Run& run : runs) best = std::min(best, run.stopwatch.seconds(Phase(phase)));
    total += best;
    std::printf("| %s | %.0f |\n", kPhaseNames[phase].data(), 1e9 * best / words);
  }
  std::printf("| All | %.0f |\n\n", 1e9 * total / words);

  const double peak = peak_rate();
  for (const auto& [inputs, outputs] : {std::pair{64, 192}, {128, 160}, {256, 288}}) {
    const double rate = kernel_rate(inputs, outputs);
    std::printf("A matrix of %d by %d: %.0f billion multiplications a second", inputs, outputs,
                rate / 1e9);
    peak > 0 ? std::printf(", %.0f%% of the peak\n", 100 * rate / peak) : std::puts("");
  }
}

int main(int count, char** arguments) {
  if (count < 2 || count > 4) {
    std::cerr << "usage: " << arguments[0] << " FILE.conllu|FILE.txt [MODEL [MAX_LOSS]]\n";
    return 2;
  }
  try {
    const Pipeline model = Pipeline::load(count > 2 ? arguments[2] : PYDFS_MODEL);
    Settings settings;
    if (count > 3) settings.max_loss = std::stod(arguments[3]);
    report(ModelSet(model.parser.archive(), settings), arguments[1]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
