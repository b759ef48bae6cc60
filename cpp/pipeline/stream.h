// CoNLL-U in, CoNLL-U with trees out, on several threads.
#pragma once

#include <functional>
#include <string>

#include "parse/model.h"
#include "parse/parser.h"
#include "text/conllu_reader.h"
#include "text/conllu_writer.h"

namespace pydfs {

struct Options {
  Thresholds thresholds;
  Span<const int16_t> confidence_knots = {};  // empty for no confidences
  bool keep_heads = false;
};

struct Stats {
  uint64_t sentences = 0, words = 0;
  double parse_seconds = 0;  // CPU time from encoded words to labelled trees
  FeatureCost cost;

  void add(const Stats& other);
};

// One thread's reader, parser and writer.
class ChunkParser {
 public:
  explicit ChunkParser(const Model& model) : model_(model), parser_(model) {}

  // Appends the parsed chunk to `out`. Throws InputError.
  Stats parse(const Chunk& chunk, const Options& options, std::string& out);

 private:
  void parse_sentence(const Sentence& sentence, size_t first_word, const Chunk& chunk,
                      const Options& options);

  const Model& model_;
  Document document_;
  Encoder encoder_;
  Parser parser_;
  std::vector<WordCode> codes_;
  std::vector<int> given_;
  std::vector<Attachment> tree_;
};

// Calls `next` and `write` on this thread alone, and `write` in the order of the input. Memory is
// a few chunks a thread, however long the stream is.
Stats parse_stream(const Model& model, const Options& options, int threads,
                   const std::function<bool(Chunk&)>& next,
                   const std::function<void(std::string_view)>& write);

}  // namespace pydfs
