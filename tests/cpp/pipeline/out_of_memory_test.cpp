// Running out of memory at any point must give std::bad_alloc to the caller, and harm nothing.
#include <atomic>
#include <cstdlib>
#include <new>
#include <thread>

#include "check.h"
#include "formats/conllu_writer.h"
#include "pipeline/engine.h"
#include "pipeline/stream.h"
#include "samples.h"

namespace {

// While one exists, `operator new` succeeds so many times and then always fails.
class AllocationLimit {
 public:
  enum Threads { kAllThreads, kOtherThreads };

  AllocationLimit(long allocations, Threads threads) {
    left_ = allocations;
    exempt_ = threads == kOtherThreads ? std::this_thread::get_id() : std::thread::id();
    active_ = true;
  }
  ~AllocationLimit() { active_ = false; }

  static bool is_reached() {
    return active_ && std::this_thread::get_id() != exempt_ && left_-- <= 0;
  }

 private:
  static inline std::atomic<bool> active_{false};
  static inline std::atomic<long> left_{0};
  static inline std::thread::id exempt_;
};

// Calls `run` under ever larger limits until it succeeds, and returns how often it failed.
template <class Run, class AfterFailure>
int count_failures(AllocationLimit::Threads threads, Run run, AfterFailure after_failure) {
  int failures = 0;
  for (long allocations = 0;; allocations += 1 + allocations / 8, ++failures) {
    try {
      const AllocationLimit limit(allocations, threads);
      run();
      return failures;
    } catch (const std::bad_alloc&) {
      after_failure();
    }
  }
}

}  // namespace

// If GCC inlined these, it would warn of `free` on memory from `new`.
[[gnu::noinline]] void* operator new(size_t bytes) {
  void* memory = AllocationLimit::is_reached() ? nullptr : std::malloc(bytes + (bytes == 0));
  return memory ? memory : throw std::bad_alloc();
}
[[gnu::noinline]] void* operator new(size_t bytes, const std::nothrow_t&) noexcept {
  return std::malloc(bytes + (bytes == 0));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t) noexcept { std::free(memory); }

using namespace pydfs;

TEST(a_stream_that_runs_out_of_memory_throws_after_its_earlier_output) {
  const ModelSet model(tiny().parser.archive(), {});
  std::string output;
  const auto parse = [&] {
    output.clear();
    int paragraphs = 6;
    const auto take = [&](std::vector<Chunk>& chunks, bool, size_t) {
      chunks.assign(1, {"dea noas vea prax nob pua\n\n", "input", 1, Format::kText});
      return paragraphs-- > 0;
    };
    parse_stream(model, {}, 3, 1, {take, [] { return false; }},
                 {[&](const Parsed& parsed) { output += parsed.text; }});
  };
  parse();
  const std::string wanted = output;
  for (const auto threads : {AllocationLimit::kOtherThreads, AllocationLimit::kAllThreads}) {
    CHECK(count_failures(threads, parse, [&] { CHECK(starts_with(wanted, output)); }) > 10);
    CHECK(output == wanted);
  }
}

TEST(an_engine_gives_the_same_trees_after_running_out_of_memory) {
  const std::string_view text = "The committee didn't approve Zoë's plan. We won.";
  const auto parse = [&](const Engine& engine) {
    std::string conllu;
    write_conllu(engine.parse_text(text), conllu);
    return conllu;
  };
  const Archive& archive = english().parser.archive();
  const std::string wanted = parse(Engine(archive, {}));
  std::optional<Engine> engine(std::in_place, archive, Settings{});
  const auto check_and_renew = [&] {
    CHECK(parse(*engine) == wanted);
    engine.emplace(archive, Settings{});
  };
  CHECK(
      count_failures(AllocationLimit::kAllThreads, [&] { parse(*engine); }, check_and_renew) > 10);
}
