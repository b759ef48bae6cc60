#include "tokenize/tokenizer.h"

#include <algorithm>

#include "tokenize/conventions.h"

namespace pydfs {
namespace {

constexpr size_t kWindow = 256;          // segments classified together
constexpr size_t kPrefetchDistance = 2;  // whose words are fetched from memory meanwhile

bool is_settled(Breaks allowed) { return (allowed & (allowed - 1)) == 0; }

}  // namespace

void Tokenizer::apply_conventions(SegmentedParagraph& paragraph, const TextOptions& options) {
  const int last = paragraph.size() - 1;
  const Segment* segments = paragraph_.data();
  Breaks* allowed = allowed_.data();
  int *punctuation = room_for(punctuation_, last + 2), *line_ends = room_for(line_ends_, last + 2);
  size_t punctuation_count = 0, lines = 0;
  const Gap widest_inside = model_.spaces_in_tokens ? Gap::kOneSpace : Gap::kNone;
  for (int at = 0; at <= last; ++at) {
    const Segment& segment = segments[at];
    const bool may_join = (segment.gap <= widest_inside) & !segment.stands_alone() &
                          !segments[std::min(at + 1, last)].stands_alone();
    allowed[at] = static_cast<Breaks>(kSeparateTokens | may_join * kNoBreak);
    punctuation[punctuation_count] = line_ends[lines] = at;
    punctuation_count += segment.category >= SegmentCategory::kOpeningBracket;
    lines += segment.gap >= Gap::kLine;
  }
  allowed[last] = kSentenceBreak;

  if (options.lines() >= LineMode::kEnd) {
    for (size_t line = 0; line < lines; ++line) allowed[line_ends[line]] = kSentenceBreak;
    for (int at = 0; at < last && options.lines() == LineMode::kSentence; ++at)
      paragraph.allow(kAlways, at, kSameSentence);
  }
  find_spaced_tokens(paragraph);
  find_paired_marks(paragraph, {punctuation, punctuation_count});
  find_multipart_abbreviations(paragraph, {punctuation, punctuation_count}, options);
  find_special_tokens(paragraph, {punctuation, punctuation_count});
  find_abbreviations(paragraph, {punctuation, punctuation_count}, options);
  find_sentence_ends(paragraph, {punctuation, punctuation_count});
  find_outer_marks(paragraph, {punctuation, punctuation_count});
  if (lines == 1) return;
  if (options.lines() == LineMode::kAuto) classify_line_breaks(paragraph, {line_ends, lines});
  if (options.lines() < LineMode::kEnd) join_wrapped_lines(paragraph, {line_ends, lines});
  for (size_t line = 0; line < lines && options.lines() == LineMode::kEnd; ++line) {
    for (int at = list_marker_end(paragraph, line_ends[line] + 1); at > line_ends[line]; --at)
      paragraph.allow(kAlways, at, kSameSentence);
  }
}

void Tokenizer::settle_plain_breaks() {
  const int last = static_cast<int>(paragraph_.size()) - 1;
  candidates_.resize(last + 1);
  Candidate* next = candidates_.data();
  Breaks* allowed = allowed_.data();
  for (int at = 0; at < last; ++at) {
    Segment segment = paragraph_[at];
    segment.gap = static_cast<Gap>(segment.spaced());
    const Breaks plain =
        allowed[at] &
        model_.plain[TokenizerModel::plain_place(segment, paragraph_[at + 1].category)];
    *next = {at, allowed[at] = plain ? plain : allowed[at]};
    next += !is_settled(next->allowed);
  }
  candidates_.resize(next - candidates_.data());
}

// The segment's place in all that lies between two spaces.
uint32_t Tokenizer::chunk_atom(const SegmentedParagraph& paragraph, int at, uint32_t form) {
  constexpr uint32_t kStep = 0x9E3779B1;
  if (paragraph.spaced(at - 1) && paragraph.spaced(at)) return hash_pair(0, form) + kStep;
  if (at < chunk_.first || at > chunk_.last) {
    for (chunk_.first = at; !paragraph.spaced(chunk_.first - 1);) --chunk_.first;
    chunk_.hash = 0, chunk_.last = chunk_.first - 1;
    do {
      ++chunk_.last;
      chunk_.hash = hash_pair(
          chunk_.hash, chunk_.last == at ? form : paragraph.type(chunk_.last).atoms[kAtomForm]);
    } while (!paragraph.spaced(chunk_.last));
  }
  return chunk_.hash + (at - chunk_.first + 1) * kStep;
}

void Tokenizer::encode(const SegmentedParagraph& paragraph, int at, uint32_t* atoms) {
  const Segment& segment = paragraph_[at];
  const auto& known = paragraph.type(at).atoms;
  std::memcpy(atoms, known.data(), sizeof known);
  atoms[kAtomGap] = small_atom(segment.spaced());
  const bool script = segment.category >= SegmentCategory::kIdeograph &&
                      segment.category <= SegmentCategory::kCaseless;
  atoms[kAtomKind] = small_atom(segment.kind + (script ? 8 * uint32_t(segment.category) : 0));
  if (model_.reads_chunks) atoms[kAtomChunk] = chunk_atom(paragraph, at, atoms[kAtomForm]);
  if (model_.reads_matches)
    std::memcpy(atoms + kAtomMatch, matches_[at].data(), sizeof(WordMatches::Atoms));
}

// Only the segments that the candidates' templates reach are encoded, end to end.
void Tokenizer::classify(const SegmentedParagraph& paragraph, int32_t margin) {
  uint8_t* predictions = room_for(predictions_, candidates_.size());
  constexpr size_t kMaxEncoded = kWindow + 2 * kMaxOffset + 2;
  WordCode* codes = room_for(codes_, kMaxEncoded);
  size_t* candidate_of = room_for(candidate_of_, kMaxEncoded);
  for (size_t number = 0; number < candidates_.size();) {
    classifier_.start(kMaxEncoded, kClassesPerVector);
    size_t words = 0;
    for (int next = 0; number < candidates_.size() && words < kWindow; ++number) {
      const auto [at, allowed] = candidates_[number];
      // Where segments are letters, their few types stay in the CPU's cache.
      if (number + kPrefetchDistance < candidates_.size() && !model_.reads_matches) {
        const int coming = candidates_[number + kPrefetchDistance].segment;
        for (const int offset : {-1, 0, 1, 2}) types_.prefetch(paragraph.text(coming + offset));
      }
      const int end = std::min(at + model_.reach_ahead + 1, paragraph.size());
      for (next = std::max(next, at - model_.reach_back); next < end; ++next)
        encode(paragraph, next, codes[words++].atoms);
      const int word = static_cast<int>(words) - (next - at) + 1;
      candidate_of[word] = number;
      const int classes = allowed == 0 ? kSeveralWords + 1 : allowed & kNoBreak ? 3 : 2;
      classifier_.add(word, classes);
      for (int choice = 0; choice < std::min(classes, kOneWord); ++choice) {
        if (!(allowed >> choice & 1)) classifier_.rule_out(word, choice);
      }
    }
    context_.load_words({codes, words});
    classifier_.choose(model_.groups, context_, margin, [&](int word) {
      predictions[candidate_of[word]] = static_cast<uint8_t>(classifier_.choice(word));
    });
  }
}

void Tokenizer::add_tokens(const SegmentedParagraph& paragraph, size_t longest, int32_t margin,
                           std::vector<Token>& tokens) {
  candidates_.clear(), ambiguous_tokens_.clear();
  const bool has_ambiguous_tokens = model_.multiwords.has_ambiguous_tokens();
  size_t in_sentence = 0;
  for (int at = 0, first = 0; at < paragraph.size(); ++at) {
    if (allowed_[at] == kNoBreak) continue;
    const bool continues = allowed_[at] == kTokenBreak && ++in_sentence < longest;
    in_sentence = continues ? in_sentence : 0;
    if (has_ambiguous_tokens && first == at &&
        model_.multiwords.is_ambiguous(paragraph.text(at, at)))
      candidates_.push_back({at, 0}), ambiguous_tokens_.push_back(tokens.size());
    const Segment& last = paragraph_[at];
    // A line break that was read as no gap is still white space.
    const bool space_after =
        last.gap == Gap::kNone ? paragraph_[at + 1].start != last.end : last.spaced();
    tokens.push_back({paragraph_[first].start, last.end,
                      continues ? Break::kToken : Break::kSentence, space_after});
    first = at + 1;
  }
  tokens.back().after = Break::kParagraph;
  classify(paragraph, margin);
  for (size_t at = 0; at < candidates_.size(); ++at)
    tokens[ambiguous_tokens_[at]].one_word = predictions_[at] == kOneWord;
}

void Tokenizer::tokenize(std::string_view text, std::vector<Token>& tokens,
                         const TextOptions& options, int32_t margin) {
  find_segments(text, model_.splits, segments_, !model_.follows(kSplitInitials));
  tokens.clear();
  for (size_t first = 0, last = 0; last < segments_.size(); ++last) {
    if (segments_[last].gap != Gap::kParagraph) continue;
    paragraph_ = {&segments_[first], last + 1 - first};
    first = last + 1;
    chunk_.last = -1;
    SegmentedParagraph paragraph(model_, types_, text, paragraph_,
                                 room_for(allowed_, paragraph_.size()), decisions_);
    apply_conventions(paragraph, options);
    settle_plain_breaks();
    if (model_.reads_matches) matches_.find(paragraph);
    classify(paragraph, margin);
    for (size_t at = 0; at < candidates_.size(); ++at)
      allowed_[candidates_[at].segment] = static_cast<Breaks>(1 << predictions_[at]);
    add_tokens(paragraph,
               options.lines() == LineMode::kSentence ? kMaxLineTokens : kMaxSentenceTokens, margin,
               tokens);
  }
}

bool Tokenizer::expand(std::string_view token, std::string& words) {
  const MultiwordModel& multiwords = model_.multiwords;
  if (multiwords.empty()) return false;
  const Expansion found = expansions_.get(fingerprint(token), [&]() -> Expansion {
    const size_t proclitics = multiwords.find_proclitics(token);
    return {multiwords.expand(token, proclitics, words), static_cast<uint8_t>(proclitics)};
  });
  return found.is_multiword && multiwords.expand(token, found.proclitics, words);
}

}  // namespace pydfs
