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

  std::future<Parsed> submit(std::vector<Chunk> chunks) {
    if (threads_.size() < limit_) threads_.emplace_back([this] { work(); });
    // Each chunk hears its first ID from the one before, as soon as that is tokenized.
    std::promise<uint64_t> onward;
    std::future<uint64_t> first_id = std::exchange(next_id_, onward.get_future());
    Job job([this, chunks = std::move(chunks), first_id = std::move(first_id),
             onward = std::move(onward)](ChunkParser& parser) mutable {
      std::promise<uint64_t> successor =
          std::move(onward);  // A failure breaks it, ending the wait.
      const auto numbering = [&](size_t count) {
        const uint64_t first = first_id.get();
        successor.set_value((restart_numbers(chunks) ? 1 : first) + count);
        return first;
      };
      Parsed parsed;
      parser.parse_all(chunks, options_, numbering, parsed);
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

Source Source::of(Chunker& chunks) {
  const auto take = [&](std::vector<Chunk>& taken, bool stalled, size_t portion) {
    taken.resize(1);
    return chunks.take(taken[0], stalled, portion);
  };
  return {take, [&] { return chunks.read_more(); }};
}

Stats parse_stream(const Pipeline& model, const Options& options, int threads, uint64_t first_id,
                   const Source& source, const Sink& sink) {
  Stats total;
  const auto write = [&](const Parsed& parsed) {
    total.add(parsed.stats);
    sink.write(parsed);
  };
  std::vector<Chunk> chunks;
  // Large chunks are a little quicker, but each thread holds a few of them, and their output.
  const size_t portion = threads > 1 ? Chunker::kSmallPortion : Chunker::kParagraphBytes;
  const auto take = [&] {
    return source.take(chunks, false, portion) ||
           (!sink.input_is_ready() && source.take(chunks, true, portion));
  };
  if (threads <= 1) {
    ChunkParser parser(model);
    const auto numbering = [&](size_t count) {
      return std::exchange(first_id, (restart_numbers(chunks) ? 1 : first_id) + count);
    };
    Parsed parsed;
    do {
      for (; take(); parsed.clear()) {
        parser.parse_all(chunks, options, numbering, parsed);
        write(parsed);
      }
    } while (source.read_more());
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
    while (in_order(take)) {
      pending.push_back(workers.submit(std::exchange(chunks, {})));
      finish_all_but(2 * threads + 2);
    }
    if (!pending.empty() && !sink.input_is_ready()) finish_all_but(0);
  } while (in_order(source.read_more));
  finish_all_but(0);
  return total;
}

}  // namespace pydfs
