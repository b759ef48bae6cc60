#include "pipeline/chunk_parser.h"

#include "base/clock.h"
#include "base/error.h"
#include "text/jsonl_writer.h"
#include "text/tree_faults.h"

namespace pydfs {

void Stats::add(const Stats& other) {
  sentences += other.sentences;
  words += other.words;
  tokenize_seconds += other.tokenize_seconds;
  tag_seconds += other.tag_seconds;
  parse_seconds += other.parse_seconds;
  cost.spent += other.cost.spent;
  cost.unpruned += other.cost.unpruned;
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
  spans_.clear();
  if (chunk.format != Format::kConllu) {
    size_t sentences = 0;
    timed(stats.tokenize_seconds, [&] { sentences = text_reader_.read(chunk); });
    tokens_.text.clear();
    text_reader_.write(chunk, numbering(sentences), tokens_.text,
                       options.spans || options.jsonl ? &spans_ : nullptr);
  }
  read_conllu(chunk.format == Format::kConllu ? chunk : tokens_, document_);
  timed(stats.tag_seconds, [&] { tag(options); });

  const FeatureCost before = parser_.cost();
  tree_.resize(codes_.size());
  timed(stats.parse_seconds, [&] {
    for (size_t number = 0; number < document_.sentences.size(); ++number) {
      if (document_.sentences[number].words.empty()) continue;
      parse_sentence(number, chunk, options);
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
    const size_t first = first_word(sentence), count = sentence.words.size();
    outcomes_.push_back(count == 0 ? Tagger::kUnchanged
                                   : tagger_.tag({&analyses_[first], count},
                                                 {&codes_[first], count}, options.retag));
  }
}

void ChunkParser::parse_sentence(size_t number, const Chunk& chunk, const Options& options) {
  const Sentence& sentence = document_.sentences[number];
  const size_t first = first_word(sentence);
  const int words = static_cast<int>(sentence.words.size());
  given_.clear();
  if (options.keep_heads) {
    const auto faults = tree_faults(sentence, chunk.source, model_.style().single_root);
    if (!faults.empty()) throw InputError(faults.front());
    given_.push_back(kNoHead);
    for (const Word& word : sentence.words) given_.push_back(word.head);
  }
  parser_.find_heads({{&codes_[first], sentence.words.size()}, given_}, options.thresholds);
  parser_.find_labels(options.thresholds);
  const Tagger::Outcome outcome = outcomes_[number];
  for (int word = 1; word <= words; ++word) {
    const size_t at = first + word - 1;
    Attachment& attachment = tree_[at];
    attachment = {outcome == Tagger::kUnchanged ? nullptr : &analyses_[at], parser_.heads()[word],
                  model_.labels().names()[parser_.labels()[word]], -1};
    const bool kept = options.keep_heads && given_[word] != kNoHead;
    if (kept && !sentence.words[word - 1].value(kDeprel).empty()) {
      attachment.label = sentence.words[word - 1].raw(kDeprel);
    }
    if (options.confidence_knots.empty()) continue;
    const size_t knots = outcome == Tagger::kTagged ? kConfidenceKnots : 0;
    attachment.confidence =
        kept ? 1000
             : confidence(options.confidence_knots.slice(knots, kConfidenceKnots),
                          parser_.lead(word));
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
