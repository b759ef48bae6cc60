#pragma once

#include <array>
#include <chrono>
#include <string_view>
#include <utility>

namespace pydfs {

enum Phase {
  kReading,
  kTokenizing,
  kTagging,
  kWordTypes,
  kFirstLayer,
  kLaterLayers,
  kCandidates,
  kTreeAtoms,
  kKeys,
  kArcAtomValues,
  kIndices,
  kGathers,
  kPruning,
  kDecoding,
  kLabelling,
  kWriting,
  kPhases
};
constexpr std::string_view kPhaseNames[kPhases] = {
    "Read",       "Tokenize",   "Tag and encode", "Word types", "First layer", "Later layers",
    "Candidates", "Tree atoms", "Keys",           "Arc atoms",  "Indices",     "Gathers",
    "Prune",      "Decode",     "Label",          "Write"};

// Splits time among phases, for a benchmark. Until it is started, it never reads the clock.
class Stopwatch {
 public:
  void start() { running_ = true, last_ = Clock::now(); }
  // The time since the last lap went to this phase.
  void lap(Phase phase) {
    if (!running_) return;
    const Clock::time_point now = Clock::now();
    seconds_[phase] += std::chrono::duration<double>(now - std::exchange(last_, now)).count();
  }
  double seconds(Phase phase) const { return seconds_[phase]; }

 private:
  using Clock = std::chrono::steady_clock;
  bool running_ = false;
  Clock::time_point last_;
  std::array<double, kPhases> seconds_{};
};

}  // namespace pydfs
