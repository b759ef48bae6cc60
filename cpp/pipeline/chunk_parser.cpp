#include "pipeline/chunk_parser.h"

#include <algorithm>
#include <utility>

#include "base/clock.h"
#include "base/error.h"
#include "formats/jsonl_writer.h"
#include "text/tree_faults.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr size_t kTokenBytesInRound = 20 * Parser::kRoundWords;  // A row has over 30.

template <class Step>
void timed(double& seconds, Step step) {
  const double start = thread_seconds();
  step();
  seconds += thread_seconds() - start;
}

bool has_heads(const Sentence& sentence) {
  return std::any_of(sentence.words.begin(), sentence.words.end(),
                     [](const Word& word) { return word.head != kNoHead; });
}

}  // namespace

void Stats::add(const Stats& other) {
  sentences += other.sentences;
  words += other.words;
  read_seconds += other.read_seconds;
  tag_seconds += other.tag_seconds;
  parse_seconds += other.parse_seconds;
  cost.spent += other.cost.spent;
  cost.unpruned += other.cost.unpruned;
}

// All that can find fault with the input. Returns how many sentences need an ID.
size_t ChunkParser::read(const Chunk& chunk, const Options& options) {
  if (chunk.format != Format::kConllu) return text_reader_.read(chunk);
  read_conllu(chunk, document_);
  for (const Sentence& sentence : document_.sentences) {
    if (!options.keep_heads || !has_heads(sentence)) continue;
    if (sentence.words.size() > kMaxWholeWords) {
      throw InputError(chunk.source, sentence.words[kMaxWholeWords].line,
                       too_many_words(kMaxWholeWords) + ", or parse it without --keep-heads");
    }
    const auto faults = tree_faults(sentence, chunk.source, model_.style().single_root);
    if (!faults.empty()) throw InputError(faults.front());
  }
  return 0;
}

// Blanks out each sentence, or line of text, that cannot be read by itself.
Chunk ChunkParser::without_faults(const Chunk& chunk, const Options& options,
                                  std::vector<Skipped>& skipped) {
  const bool by_line = chunk.format == Format::kText || chunk.format == Format::kHorizontal;
  Chunk kept = chunk, piece = chunk;
  kept.text.clear();
  piece.text.clear();
  size_t lines = 0;
  for (std::string_view rest = chunk.text; !rest.empty();) {
    const std::string_view start = rest, line = take_until(rest, '\n');
    piece.text += start.substr(0, start.size() - rest.size());
    ++lines;
    if (!by_line && !rest.empty() && line.find_first_not_of(blanks_of(chunk.format)) != line.npos)
      continue;
    const std::string columns = chunk.format == Format::kConllu ? declared_columns(piece) : "";
    try {
      read(piece, options);
      kept.text += piece.text;
    } catch (const InputError& error) {
      skipped.push_back({error.what(), piece.text});
      // Later sentences still need the columns that this one declared.
      if (columns != piece.columns) kept.text += columns;
      for (const char byte : piece.text) {
        if (!is_continuation_byte(byte)) kept.text += byte == '\n' ? '\n' : ' ';
      }
    }
    piece.text.clear();
    piece.columns = columns;
    piece.first_line += std::exchange(lines, 0);
  }
  return kept;
}

void ChunkParser::add(const Chunk& chunk, const Options& options, const Numbering& numbering,
                      Parsed& out) {
  size_t sentences = 0;
  try {
    timed(out.stats.read_seconds, [&] { sentences = read(chunk, options); });
  } catch (const InputError&) {
    if (!options.skip_faults) throw;
    Options strict = options;
    strict.skip_faults = false;
    return add(without_faults(chunk, options, out.skipped), strict, numbering, out);
  }
  if (chunk.format == Format::kConllu) {
    for (const Sentence& sentence : document_.sentences)
      out.stats.sentences += !sentence.words.empty();
    shares_.push_back({&out, document_.sentences.size()});
    return complete(options);
  }
  text_reader_.write(chunk, numbering(sentences), tokens_.text,
                     options.spans || options.jsonl ? &spans_ : nullptr);
  out.stats.sentences += sentences;
  shares_.push_back({&out, sentences});
  stopwatch().lap(kTokenizing);
  if (tokens_.text.size() > kTokenBytesInRound) finish(options);
}

void ChunkParser::finish(const Options& options) {
  if (shares_.empty()) return;
  tokens_.clean = true;
  read_conllu(tokens_, document_);
  complete(options);
}

// Each step runs over the whole document, so that its tables stay in the cache.
void ChunkParser::complete(const Options& options) {
  Stats& stats = shares_.back().out->stats;
  stopwatch().lap(kReading);
  timed(stats.tag_seconds, [&] { tag(options); });
  stopwatch().lap(kTagging);
  const FeatureCost before = parser_.cost();
  timed(stats.parse_seconds, [&] { find_trees(options); });
  stats.words += codes_.size();
  stats.cost.spent += parser_.cost().spent - before.spent;
  stats.cost.unpruned += parser_.cost().unpruned - before.unpruned;

  const Sentence* next = document_.sentences.data();
  for (const auto [out, sentences] : shares_) {
    write({std::exchange(next, next + sentences), sentences}, options, *out);
  }
  shares_.clear(), spans_.clear(), tokens_.text.clear();
  stopwatch().lap(kWriting);
}

void ChunkParser::tag(const Options& options) {
  analyses_.clear();
  for (const Word& word : document_.words) analyses_.push_back(word.analysis());
  codes_.resize(analyses_.size());
  outcomes_.clear();
  tagger_.forget_lemmas();
  for (const Sentence& sentence : document_.sentences) {
    Tagger::Outcome& outcome = outcomes_.emplace_back(Tagger::kUnchanged);
    const size_t end = first_word(sentence) + sentence.words.size();
    for (size_t first = first_word(sentence), count; first < end; first += count) {
      count = std::min<size_t>(end - first, kMaxWholeWords);
      outcome = std::max(
          outcome, tagger_.tag({&analyses_[first], count}, {&codes_[first], count}, options.retag));
    }
  }
}

// After the strongest punctuation in the window's second half.
size_t ChunkParser::window_end(size_t start, size_t end) const {
  if (end - start <= kWindowWords) return end;
  for (const std::string_view marks : {".!?;。", ",:"}) {
    for (size_t cut = start + kWindowWords; cut > start + kWindowWords / 2; --cut) {
      if (marks.find(analyses_[cut - 1].form) != marks.npos) return cut;
    }
  }
  return start + kWindowWords;
}

// Sentences go to the parser in rounds. A long one's first window goes with them.
void ChunkParser::find_trees(const Options& options) {
  tree_.resize(codes_.size());
  const std::vector<Sentence>& sentences = document_.sentences;
  given_.clear();
  given_.reserve(options.keep_heads ? codes_.size() + sentences.size() : 0);
  for (size_t next = 0; next < sentences.size();) {
    round_.clear();
    numbers_.clear();
    for (size_t words = 0; next < sentences.size() && words < Parser::kRoundWords; ++next) {
      if (sentences[next].words.empty()) continue;
      numbers_.push_back(next);
      words += round_.emplace_back(first_request(sentences[next], options)).words.size();
    }
    parser_.find_all_heads(round_, options.thresholds);
    parser_.find_labels(options.thresholds);
    for (size_t at = 0; at < round_.size(); ++at) {
      const int words = static_cast<int>(round_[at].words.size());
      attach(numbers_[at], parser_.tree(at), {0, words, 0}, options);
      if (!round_[at].given.empty()) mark_kept_heads(sentences[numbers_[at]]);
    }
    for (size_t at = 0; at < round_.size(); ++at) {
      parse_later_windows(numbers_[at], round_[at].words.size(), options);
    }
  }
}

Request ChunkParser::first_request(const Sentence& sentence, const Options& options) {
  const size_t first = first_word(sentence), size = sentence.words.size();
  if (!options.keep_heads || !has_heads(sentence)) {
    return {{&codes_[first], window_end(first, first + size) - first}};
  }
  const int* given = &given_.emplace_back(kNoHead);
  for (const Word& word : sentence.words) given_.push_back(word.head);
  return {{&codes_[first], size}, {given, size + 1}};
}

// Each starts with the sentence's root, so that its words can attach there.
void ChunkParser::parse_later_windows(size_t number, size_t done, const Options& options) {
  const Sentence& sentence = document_.sentences[number];
  if (done == sentence.words.size()) return;
  const size_t first = first_word(sentence), end = first + sentence.words.size();
  int root = 1;
  while (tree_[first + root - 1].head != 0) ++root;
  for (size_t start = first + done, stop; start < end; start = stop) {
    stop = window_end(start, end);
    std::vector<WordCode> words{codes_[first + root - 1]};
    words.insert(words.end(), codes_.begin() + start, codes_.begin() + stop);
    std::vector<int> given(words.size() + 1, kNoHead);
    given[1] = 0;
    parser_.find_heads({words, given}, options.thresholds);
    parser_.find_labels(options.thresholds);
    attach(number, parser_.tree(), {int(start - first), int(stop - start), root}, options);
  }
}

void ChunkParser::attach(size_t number, const Tree& tree, Window window, const Options& options) {
  const Tagger::Outcome outcome = outcomes_[number];
  const int borrowed = window.root != 0, shift = window.start - borrowed;
  size_t at = first_word(document_.sentences[number]) + window.start;
  for (int word = 1 + borrowed; word <= window.words + borrowed; ++word, ++at) {
    int head = tree.head(word);
    if (borrowed && head != 0) head = head == 1 ? window.root : head + shift;
    tree_[at] = {outcome == Tagger::kUnchanged ? nullptr : &analyses_[at], head,
                 model_.labels().names()[tree.label(word)], -1};
    if (options.confidence_knots.empty()) continue;
    const auto knots = options.confidence_knots.slice(
        outcome == Tagger::kTagged ? kConfidenceKnots : 0, kConfidenceKnots);
    tree_[at].confidence = confidence(knots, tree.lead(word));
  }
}

// A kept head keeps its label too, and is beyond doubt.
void ChunkParser::mark_kept_heads(const Sentence& sentence) {
  Attachment* attachment = &tree_[first_word(sentence)];
  for (const Word& word : sentence.words) {
    Attachment& found = *attachment++;
    if (word.head == kNoHead) continue;
    if (!word.value(kDeprel).empty()) found.label = word.raw(kDeprel);
    if (found.confidence >= 0) found.confidence = 1000;
  }
}

void ChunkParser::write(Span<const Sentence> sentences, const Options& options, Parsed& out) {
  if (sentences.empty()) return;
  conllu_.clear();
  std::string& conllu = options.jsonl ? conllu_ : out.text;
  size_t words = 0;
  for (const Sentence& sentence : sentences) {
    write_conllu(sentence, tree_.data() + first_word(sentence), conllu);
    words += sentence.words.size();
  }
  Span<const CharSpan> spans;
  if (!spans_.empty()) spans = {&spans_[first_word(sentences[0])], words};
  if (options.jsonl) write_jsonl(conllu_, spans, out.text);
  if (options.spans) out.spans.insert(out.spans.end(), spans.begin(), spans.end());
}

}  // namespace pydfs
