// A model with its settings, for callers that hold whole texts or documents.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <string>

#include "include/pydfs/pydfs.h"
#include "pipeline/chunk_parser.h"

namespace pydfs {

// Threads may share one: each call borrows a workspace that is already warm.
class Engine {
 public:
  // Called between pieces of work, of a few hundredths of a second. It may throw to end the work.
  using Pause = std::function<void()>;
  using Loan = std::unique_ptr<ChunkParser, std::function<void(ChunkParser*)>>;

  // Throws ModelError, or std::invalid_argument for bad settings.
  Engine(const Archive& archive, const Settings& settings,
         std::shared_ptr<const Teacher> teacher = {});
  ~Engine();

  const Pipeline& model() const { return model_; }
  const Options& options() const { return options_; }
  Loan borrow() const;

  // A document for each text, with its own strings. Throws InputError.
  std::vector<Document> parse_texts(Span<const std::string_view> texts,
                                    const Pause& pause = {}) const;
  // Parses a document of views, and lends the result to `use`. Heads to keep must have been
  // checked.
  void annotate(Document& document, const std::function<void(const Document&)>& use) const;

 private:
  const Pipeline model_;
  const Options options_;
  // Not under a lock, which a fork could leave held.
  mutable std::array<std::atomic<ChunkParser*>, 256> idle_{};
};

}  // namespace pydfs
