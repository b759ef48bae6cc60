#include "pipeline/stream.h"

#include <condition_variable>
#include <deque>
#include <exception>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

namespace pydfs {
namespace {

// Threads that each own a ChunkParser, and take chunks from one queue.
class Workers {
 public:
  Workers(const Pipeline& model, const Options& options, size_t limit, uint64_t first_id)
      : model_(model), options_(options), limit_(limit) {
    std::promise<uint64_t> start;
    start.set_value(first_id);
    next_id_ = start.get_future();
  }

  ~Workers() {
    {
      const std::lock_guard lock(mutex_);
      closed_ = true;
      jobs_.clear();
    }
    wake_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  std::future<Parsed> submit(Chunk chunk) {
    if (threads_.size() < limit_) threads_.emplace_back([this] { work(); });
    // Each chunk hears its first ID from the one before, as soon as that is tokenized.
    std::promise<uint64_t> onward;
    std::future<uint64_t> first_id = std::exchange(next_id_, onward.get_future());
    Job job([this, chunk = std::move(chunk), first_id = std::move(first_id),
             onward = std::move(onward)](ChunkParser& parser) mutable {
      std::promise<uint64_t> successor =
          std::move(onward);  // A failure breaks it, ending the wait.
      const auto numbering = [&](size_t count) {
        const uint64_t first = first_id.get();
        successor.set_value(first + count);
        return first;
      };
      Parsed parsed;
      parser.parse(chunk, options_, numbering, parsed);
      return parsed;
    });
    std::future<Parsed> result = job.get_future();
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    wake_.notify_one();
    return result;
  }

 private:
  using Job = std::packaged_task<Parsed(ChunkParser&)>;

  void work() {
    ChunkParser parser(model_);
    while (true) {
      std::unique_lock lock(mutex_);
      wake_.wait(lock, [&] { return closed_ || !jobs_.empty(); });
      if (closed_) return;
      Job job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job(parser);
    }
  }

  const Pipeline& model_;
  const Options& options_;
  const size_t limit_;
  std::future<uint64_t> next_id_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Job> jobs_;
  bool closed_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace

Stats parse_stream(const Pipeline& model, const Options& options, int threads, uint64_t first_id,
                   Chunker& chunks, const Sink& sink) {
  Stats total;
  const auto write = [&](const Parsed& parsed) {
    total.add(parsed.stats);
    sink.write(parsed);
  };
  Chunk chunk;
  if (threads <= 1) {
    ChunkParser parser(model);
    const auto numbering = [&](size_t count) { return std::exchange(first_id, first_id + count); };
    for (Parsed parsed; chunks.next(chunk); parsed.clear()) {
      parser.parse(chunk, options, numbering, parsed);
      write(parsed);
    }
    return total;
  }

  Workers workers(model, options, threads, first_id);
  std::deque<std::future<Parsed>> pending;
  const auto finish_all_but = [&](size_t count) {
    for (; pending.size() > count; pending.pop_front()) write(pending.front().get());
  };
  // Earlier sentences come before a fault in reading, and so do earlier faults.
  const auto in_order = [&](auto step) {
    try {
      return step();
    } catch (...) {
      finish_all_but(0);
      throw;
    }
  };
  do {
    while (in_order([&] { return chunks.take(chunk); })) {
      pending.push_back(workers.submit(std::move(chunk)));
      finish_all_but(3 * threads);
    }
    if (!pending.empty() && !sink.input_is_ready()) finish_all_but(0);
  } while (in_order([&] { return chunks.read_more(); }));
  finish_all_but(0);
  return total;
}

}  // namespace pydfs
