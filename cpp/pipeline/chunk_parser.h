// Input of any format in, sentences with tags and trees out.
#pragma once

#include <functional>
#include <string>

#include "annotate/text_reader.h"
#include "formats/conllu_reader.h"
#include "formats/conllu_writer.h"
#include "parse/parser.h"
#include "pipeline/pipeline.h"

namespace pydfs {

struct Options {
  Thresholds thresholds;
  Span<const int16_t> confidence_knots = {};  // empty for no confidences
  bool keep_heads = false;
  bool retag = false;
  bool skip_faults = false;  // in place of throwing
  bool jsonl = false;
  bool spans = false;  // JSON lines always have them
};

struct Stats {
  uint64_t sentences = 0, words = 0;
  // CPU time to read or tokenize, to encode and tag words, and from there to labelled trees.
  double read_seconds = 0, tag_seconds = 0, parse_seconds = 0;
  FeatureCost cost;

  void add(const Stats& other);
};

struct Skipped {
  std::string message, text;
};

struct Parsed {
  std::string text;
  std::vector<CharSpan> spans;  // for each word, unless the input was CoNLL-U
  Stats stats;
  std::vector<Skipped> skipped;

  // Keeps the buffers.
  void clear() {
    text.clear(), spans.clear(), skipped.clear();
    stats = {};
  }
};

// Reserves that many sentence IDs, and returns the first.
using Numbering = std::function<uint64_t(size_t)>;

// One thread's workspace.
class ChunkParser {
 public:
  explicit ChunkParser(const Pipeline& model)
      : model_(model.parser),
        text_reader_(model.tokenizer),
        tagger_(model.tagger),
        parser_(model.parser) {}

  // Longer sentences are parsed in windows, so that time and memory grow linearly.
  static constexpr size_t kWindowWords = 300;

  // Appends to `out`. Throws InputError.
  void parse(const Chunk& chunk, const Options& options, const Numbering& numbering, Parsed& out) {
    add(chunk, options, numbering, out);
    finish(options);
  }
  // The same in two steps, so that short texts can share a round. Between two calls of `finish`,
  // add chunks of text alone; each `out` must last until then, and has its sentences counted at
  // once.
  void add(const Chunk& chunk, const Options& options, const Numbering& numbering, Parsed& out);
  void finish(const Options& options);
  Stopwatch& stopwatch() { return parser_.stopwatch(); }

 private:
  struct Share {
    Parsed* out;
    size_t sentences;
  };
  struct Window {
    int start, words;  // within the sentence
    int root;          // the ID of the word put in front of a later window, or 0
  };

  size_t first_word(const Sentence& sentence) const {
    return sentence.words.data() - document_.words.data();
  }
  size_t read(const Chunk& chunk, const Options& options);
  Chunk without_faults(const Chunk& chunk, const Options& options, std::vector<Skipped>& skipped);
  void complete(const Options& options);
  void tag(const Options& options);
  void find_trees(const Options& options);
  Request first_request(const Sentence& sentence, const Options& options);
  void parse_later_windows(size_t number, size_t done, const Options& options);
  void attach(size_t number, const Tree& tree, Window window, const Options& options);
  void mark_kept_heads(const Sentence& sentence);
  size_t window_end(size_t start, size_t end) const;
  void write(Span<const Sentence> sentences, const Options& options, Parsed& out);

  const Model& model_;
  TextReader text_reader_;
  Tagger tagger_;
  Parser parser_;
  Chunk tokens_;
  std::vector<Share> shares_;
  Document document_;
  std::vector<Analysis> analyses_;
  std::vector<WordCode> codes_;
  std::vector<Request> round_;
  std::vector<size_t> numbers_;  // of the round's sentences
  std::vector<Tagger::Outcome> outcomes_;
  std::vector<int> given_;
  std::vector<Attachment> tree_;
  std::vector<CharSpan> spans_;
  std::string conllu_;
};

}  // namespace pydfs
