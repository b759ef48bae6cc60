#include "pipeline/stream.h"

#include <condition_variable>
#include <deque>
#include <exception>
#include <future>
#include <mutex>
#include <thread>

#include "base/clock.h"
#include "base/error.h"
#include "text/tree_faults.h"

namespace pydfs {
namespace {

struct Parsed {
  std::string text;
  Stats stats;
};

// Threads that each own a ChunkParser, and take chunks from one queue.
class Workers {
 public:
  Workers(const Model& model, const Options& options, size_t limit)
      : model_(model), options_(options), limit_(limit) {}

  ~Workers() {
    {
      const std::lock_guard lock(mutex_);
      closed_ = true;
    }
    wake_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  std::future<Parsed> submit(Chunk chunk) {
    if (threads_.size() < limit_) threads_.emplace_back([this] { work(); });
    Job job([this, chunk = std::move(chunk)](ChunkParser& parser) {
      Parsed parsed;
      parsed.stats = parser.parse(chunk, options_, parsed.text);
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

  const Model& model_;
  const Options& options_;
  const size_t limit_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<Job> jobs_;
  bool closed_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace

void Stats::add(const Stats& other) {
  sentences += other.sentences;
  words += other.words;
  parse_seconds += other.parse_seconds;
  cost.spent += other.cost.spent;
  cost.unpruned += other.cost.unpruned;
}

Stats ChunkParser::parse(const Chunk& chunk, const Options& options, std::string& out) {
  read_conllu(chunk, document_);
  codes_.clear();
  for (const Word& word : document_.words) codes_.push_back(encoder_.encode(word));
  tree_.resize(codes_.size());
  const auto first_word = [&](const Sentence& sentence) {
    return static_cast<size_t>(sentence.words.data() - document_.words.data());
  };

  Stats stats;
  const FeatureCost before = parser_.cost();
  const double start = thread_seconds();
  for (const Sentence& sentence : document_.sentences) {
    if (sentence.words.empty()) continue;
    parse_sentence(sentence, first_word(sentence), chunk, options);
    ++stats.sentences;
  }
  stats.parse_seconds = thread_seconds() - start;
  stats.words = codes_.size();
  stats.cost = {parser_.cost().spent - before.spent, parser_.cost().unpruned - before.unpruned};

  out.reserve(out.size() + chunk.text.size() + 16 * codes_.size());
  for (const Sentence& sentence : document_.sentences) {
    write_conllu(sentence, tree_.data() + first_word(sentence), out);
  }
  return stats;
}

void ChunkParser::parse_sentence(const Sentence& sentence, size_t first_word, const Chunk& chunk,
                                 const Options& options) {
  const int words = static_cast<int>(sentence.words.size());
  given_.clear();
  if (options.keep_heads) {
    const auto faults = tree_faults(sentence, chunk.source, model_.style().single_root);
    if (!faults.empty()) throw InputError(faults.front());
    given_.push_back(kNoHead);
    for (const Word& word : sentence.words) given_.push_back(word.head);
  }
  parser_.find_heads({{&codes_[first_word], sentence.words.size()}, given_}, options.thresholds);
  parser_.find_labels(options.thresholds);
  for (int word = 1; word <= words; ++word) {
    Attachment& attachment = tree_[first_word + word - 1];
    attachment = {parser_.heads()[word], model_.labels().names()[parser_.labels()[word]], -1};
    const bool kept = options.keep_heads && given_[word] != kNoHead;
    if (kept && !sentence.words[word - 1].value(kDeprel).empty()) {
      attachment.label = sentence.words[word - 1].raw(kDeprel);
    }
    if (!options.confidence_knots.empty()) {
      attachment.confidence =
          kept ? 1000 : confidence(options.confidence_knots, parser_.lead(word));
    }
  }
}

Stats parse_stream(const Model& model, const Options& options, int threads,
                   const std::function<bool(Chunk&)>& next,
                   const std::function<void(std::string_view)>& write) {
  Stats total;
  Chunk chunk;
  if (threads <= 1) {
    ChunkParser parser(model);
    for (std::string text; next(chunk); text.clear()) {
      total.add(parser.parse(chunk, options, text));
      write(text);
    }
    return total;
  }

  Workers workers(model, options, threads);
  std::deque<std::future<Parsed>> pending;
  const auto finish_all_but = [&](size_t count) {
    for (; pending.size() > count; pending.pop_front()) {
      const Parsed parsed = pending.front().get();
      total.add(parsed.stats);
      write(parsed.text);
    }
  };
  while (true) {
    try {
      if (!next(chunk)) break;
    } catch (...) {
      finish_all_but(0);  // Earlier sentences come first, and so do earlier errors.
      throw;
    }
    pending.push_back(workers.submit(std::move(chunk)));
    finish_all_but(3 * threads);
  }
  finish_all_but(0);
  return total;
}

}  // namespace pydfs
