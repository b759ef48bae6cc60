#include "pipeline/chunk_parser.h"

#include <algorithm>
#include <utility>

#include "base/clock.h"
#include "base/error.h"
#include "text/jsonl_writer.h"
#include "text/tree_faults.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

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

// Each step runs over the whole chunk, so that its tables stay in the cache.
void ChunkParser::parse(const Chunk& chunk, const Options& options, const Numbering& numbering,
                        Parsed& out) {
  Stats& stats = out.stats;
  const auto timed = [](double& seconds, auto step) {
    const double start = thread_seconds();
    step();
    seconds += thread_seconds() - start;
  };
  size_t new_sentences = 0;
  try {
    timed(stats.read_seconds, [&] { new_sentences = read(chunk, options); });
  } catch (const InputError&) {
    if (!options.skip_faults) throw;
    Options strict = options;
    strict.skip_faults = false;
    return parse(without_faults(chunk, options, out.skipped), strict, numbering, out);
  }
  spans_.clear();
  if (chunk.format != Format::kConllu) {
    tokens_.text.clear();
    tokens_.clean = true;
    text_reader_.write(chunk, numbering(new_sentences), tokens_.text,
                       options.spans || options.jsonl ? &spans_ : nullptr);
    read_conllu(tokens_, document_);
  }
  timed(stats.tag_seconds, [&] { tag(options); });

  const FeatureCost before = parser_.cost();
  tree_.resize(codes_.size());
  timed(stats.parse_seconds, [&] {
    for (size_t number = 0; number < document_.sentences.size(); ++number) {
      if (document_.sentences[number].words.empty()) continue;
      parse_sentence(number, options);
      ++stats.sentences;
    }
  });
  stats.words += codes_.size();
  stats.cost.spent += parser_.cost().spent - before.spent;
  stats.cost.unpruned += parser_.cost().unpruned - before.unpruned;
  write(options, out);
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

// Each window after the first starts with the sentence's root, so that its words can attach there.
void ChunkParser::parse_sentence(size_t number, const Options& options) {
  const Sentence& sentence = document_.sentences[number];
  const size_t first = first_word(sentence), end = first + sentence.words.size();
  const bool keep_heads = options.keep_heads && has_heads(sentence);
  const Tagger::Outcome outcome = outcomes_[number];
  int root = 0;
  for (size_t start = first, stop; start < end; start = stop) {
    stop = keep_heads ? end : window_end(start, end);
    Span<const WordCode> words(&codes_[start], stop - start);
    given_.clear();
    if (keep_heads) {
      given_.push_back(kNoHead);
      for (const Word& word : sentence.words) given_.push_back(word.head);
    } else if (root) {
      window_.assign(1, codes_[first + root - 1]);
      window_.insert(window_.end(), words.begin(), words.end());
      words = window_;
      given_.resize(words.size() + 1, kNoHead);
      given_[1] = 0;
    }
    parser_.find_heads({words, given_}, options.thresholds);
    parser_.find_labels(options.thresholds);

    const int borrowed = root != 0, shift = static_cast<int>(start - first) - borrowed;
    for (int word = 1 + borrowed; word <= static_cast<int>(words.size()); ++word) {
      const size_t at = first + shift + word - 1;
      const int head = parser_.heads()[word];
      if (head == 0 && root == 0) root = word;
      Attachment& attachment = tree_[at];
      attachment = {outcome == Tagger::kUnchanged ? nullptr : &analyses_[at],
                    head == 0          ? 0
                    : head == borrowed ? root
                                       : head + shift,
                    model_.labels().names()[parser_.labels()[word]], -1};
      const bool kept = keep_heads && given_[word] != kNoHead;
      if (kept && !document_.words[at].value(kDeprel).empty())
        attachment.label = document_.words[at].raw(kDeprel);
      if (options.confidence_knots.empty()) continue;
      const auto knots = options.confidence_knots.slice(
          outcome == Tagger::kTagged ? kConfidenceKnots : 0, kConfidenceKnots);
      attachment.confidence = kept ? 1000 : confidence(knots, parser_.lead(word));
    }
  }
}

void ChunkParser::write(const Options& options, Parsed& out) {
  conllu_.clear();
  std::string& conllu = options.jsonl ? conllu_ : out.text;
  for (const Sentence& sentence : document_.sentences) {
    write_conllu(sentence, tree_.data() + first_word(sentence), conllu);
  }
  if (options.jsonl) write_jsonl(conllu_, spans_, out.text);
  if (options.spans) out.spans.insert(out.spans.end(), spans_.begin(), spans_.end());
}

}  // namespace pydfs
