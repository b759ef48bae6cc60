#include "pipeline/stream.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

#include "platform/memory.h"

namespace pydfs {
namespace {

// Threads that each own a ChunkParser, and take jobs from one queue. Results come back in order.
//
// A worker allocates only inside a job, whose exception goes to the caller. That rules out
// std::future: a promise that is abandoned allocates in its destructor, where failure is fatal.
class Workers {
 public:
  Workers(const ModelSet& models, const RunOptions& options, size_t max_threads, Carry& carry)
      : models_(models), options_(options), max_threads_(max_threads), carry_(carry) {}

  ~Workers() {
    {
      const std::lock_guard lock(mutex_);
      closed_ = true;
    }
    job_added_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  // How many jobs' results have not been taken.
  size_t pending() const { return jobs_.size(); }

  void submit(std::vector<Chunk> chunks) {
    if (threads_.size() < max_threads_) start_thread();
    std::unique_lock lock(mutex_);
    jobs_.emplace_back().chunks = std::move(chunks);
    ++unstarted_;
    job_added_.notify_one();
    if (threads_.empty()) run_next_job(lock, callers_parser_);
  }

  // Waits for the oldest job, and returns its result or throws its exception.
  Parsed take_result() {
    std::unique_lock lock(mutex_);
    job_done_.wait(lock, [&] { return jobs_.front().done; });
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    if (job.error) std::rethrow_exception(job.error);
    return std::move(job.result);
  }

 private:
  struct Job {
    std::vector<Chunk> chunks;
    Parsed result;
    std::exception_ptr error;
    int next_step = 0;  // the first `Carry::Step` that it may still take
    bool done = false;
  };

  // If the system has no thread to give, the work goes on with those that there are.
  void start_thread() {
    try {
      threads_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
      max_threads_ = threads_.size();
    }
  }

  void work() {
    allocate_exception_state();
    std::optional<ChunkParser> parser;
    std::unique_lock lock(mutex_);
    while (true) {
      job_added_.wait(lock, [&] { return closed_ || unstarted_ > 0; });
      if (closed_) return;
      run_next_job(lock, parser);
    }
  }

  // Releases the lock while the job runs.
  void run_next_job(std::unique_lock<std::mutex>& lock, std::optional<ChunkParser>& parser) {
    Job& job = jobs_[jobs_.size() - unstarted_--];
    lock.unlock();
    try {
      if (!parser) parser.emplace(models_);
      const auto in_turn = [&](Carry::Step step, const auto& use) { take_turn(job, step, use); };
      parser->parse(job.chunks, options_, in_turn, job.result);
    } catch (...) {
      job.error = std::current_exception();
      parser.reset();  // Its caches may be half updated.
    }
    job.chunks.clear();
    lock.lock();
    if (std::exchange(job.next_step, Carry::kSteps) < Carry::kSteps) step_passed_.notify_all();
    job.done = true;
    job_done_.notify_one();
  }

  void take_turn(Job& job, Carry::Step step, const std::function<void(Carry&)>& use) {
    std::unique_lock lock(mutex_);
    const auto is_behind = [&](const Job& other) { return other.next_step <= step; };
    step_passed_.wait(
        lock, [&] { return &*std::find_if(jobs_.begin(), jobs_.end(), is_behind) == &job; });
    use(carry_);
    job.next_step = step + 1;
    step_passed_.notify_all();
  }

  const ModelSet& models_;
  const RunOptions& options_;
  size_t max_threads_;
  std::vector<std::thread> threads_;
  std::optional<ChunkParser> callers_parser_;  // used only if no thread could be started

  std::mutex mutex_;  // guards the members below
  std::condition_variable job_added_, step_passed_, job_done_;
  std::deque<Job> jobs_;  // in the order of the input; only the caller adds and removes them
  size_t unstarted_ = 0;  // the last so many of `jobs_`
  Carry& carry_;
  bool closed_ = false;
};

// Large chunks are a little quicker, but each thread holds a few of them, and their output.
size_t portion_for(const ModelSet& models, int threads) {
  constexpr size_t kTeachersPortion = 8 << 10;  // a few seconds of work for one thread
  if (models.refines()) return std::min(threads * kTeachersPortion, Chunker::kParagraphBytes);
  return threads > 1 ? Chunker::kSmallPortion : Chunker::kParagraphBytes;
}

}  // namespace

Source Source::of(Chunker& chunks) {
  const auto take = [&](std::vector<Chunk>& taken, bool stalled, size_t portion) {
    taken.resize(1);
    return chunks.take(taken[0], stalled, portion);
  };
  return {take, [&] { return chunks.read_more(); }};
}

Stats parse_stream(const ModelSet& models, const RunOptions& options, int threads,
                   uint64_t first_id, const Source& source, const Sink& sink) {
  Stats total;
  const auto write = [&](const Parsed& parsed) {
    total.add(parsed.stats);
    sink.write(parsed);
  };
  std::vector<Chunk> chunks;
  const size_t portion = portion_for(models, threads);
  const auto take = [&] {
    return source.take(chunks, false, portion) ||
           (!sink.input_is_ready() && source.take(chunks, true, portion));
  };
  Carry carry = first_carry(models, options, first_id);
  if (threads <= 1 || models.refines()) {
    ChunkParser parser(models);
    Parsed parsed;
    do {
      for (; take(); parsed.clear()) {
        parser.parse(chunks, options, without_waiting(carry), parsed);
        write(parsed);
      }
    } while (source.read_more());
    return total;
  }

  Workers workers(models, options, threads, carry);
  const auto finish_all_but = [&](size_t count) {
    while (workers.pending() > count) write(workers.take_result());
  };
  // Earlier sentences come before an error in reading, and so do earlier errors.
  const auto in_order = [&](auto step) {
    try {
      return step();
    } catch (...) {
      finish_all_but(0);
      throw;
    }
  };
  do {
    while (in_order(take)) {
      workers.submit(std::exchange(chunks, {}));
      finish_all_but(2 * threads + 2);
    }
    if (workers.pending() > 0 && !sink.input_is_ready()) finish_all_but(0);
  } while (in_order(source.read_more));
  finish_all_but(0);
  return total;
}

}  // namespace pydfs
