#include "tokenize/tokenizer.h"

#include <algorithm>

#include "tokenize/conventions.h"

namespace pydfs {
namespace {

constexpr size_t kWindow = 256;        // segments classified together
constexpr size_t kQuestionsAhead = 2;  // whose words are fetched from memory meanwhile

bool is_settled(Breaks allowed) { return (allowed & (allowed - 1)) == 0; }

}  // namespace

void Tokenizer::narrow_down(Passage& passage, const TextOptions& options) {
  const int last = passage.size() - 1;
  const Segment* segments = paragraph_.data();
  Breaks* allowed = allowed_.data();
  int *signs = room_for(signs_, last + 2), *line_ends = room_for(line_ends_, last + 2);
  size_t sign_count = 0, lines = 0;
  const Gap widest_inside = model_.spaces_in_tokens ? Gap::kOneSpace : Gap::kNone;
  for (int at = 0; at <= last; ++at) {
    const Segment& segment = segments[at];
    const bool may_join = (segment.gap <= widest_inside) & !segment.stands_alone() &
                          !segments[std::min(at + 1, last)].stands_alone();
    allowed[at] = static_cast<Breaks>(kApart | may_join * kNoBreak);
    signs[sign_count] = line_ends[lines] = at;
    sign_count += segment.sort >= Sort::kOpener;
    lines += segment.gap >= Gap::kLine;
  }
  allowed[last] = kSentenceBreak;

  if (options.lines() >= Lines::kEnd) {
    for (size_t line = 0; line < lines; ++line) allowed[line_ends[line]] = kSentenceBreak;
    for (int at = 0; at < last && options.lines() == Lines::kSentence; ++at)
      passage.allow(kAlways, at, kGoesOn);
  }
  const bool conventions = model_.words.exists();
  if (conventions) find_special_tokens(passage, {signs, sign_count});
  find_abbreviations(passage, {signs, sign_count}, options);
  find_sentence_ends(passage, {signs, sign_count});
  if (!conventions || lines == 1) return;
  if (options.lines() == Lines::kAuto) weigh_line_breaks(passage, {line_ends, lines});
  for (size_t line = 0; line < lines && options.lines() == Lines::kEnd; ++line) {
    for (int at = list_marker_end(passage, line_ends[line] + 1); at > line_ends[line]; --at)
      passage.allow(kAlways, at, kGoesOn);
  }
}

void Tokenizer::settle_plain_breaks() {
  const int last = static_cast<int>(paragraph_.size()) - 1;
  questions_.resize(last + 1);
  Question* next = questions_.data();
  Breaks* allowed = allowed_.data();
  for (int at = 0; at < last; ++at) {
    Segment segment = paragraph_[at];
    segment.gap = static_cast<Gap>(segment.spaced());
    const Breaks plain =
        allowed[at] & model_.plain[TokenizerModel::plain_place(segment, paragraph_[at + 1].sort)];
    *next = {at, allowed[at] = plain ? plain : allowed[at]};
    next += !is_settled(next->allowed);
  }
  questions_.resize(next - questions_.data());
}

// The segment's place in all that lies between two spaces.
uint32_t Tokenizer::chunk_atom(const Passage& passage, int at, uint32_t form) {
  constexpr uint32_t kStep = 0x9E3779B1;
  if (passage.spaced(at - 1) && passage.spaced(at)) return hash_pair(0, form) + kStep;
  if (at < chunk_.first || at > chunk_.last) {
    for (chunk_.first = at; !passage.spaced(chunk_.first - 1);) --chunk_.first;
    chunk_.hash = 0, chunk_.last = chunk_.first - 1;
    do {
      ++chunk_.last;
      chunk_.hash = hash_pair(
          chunk_.hash, chunk_.last == at ? form : passage.type(chunk_.last).atoms[kAtomForm]);
    } while (!passage.spaced(chunk_.last));
  }
  return chunk_.hash + (at - chunk_.first + 1) * kStep;
}

void Tokenizer::encode(const Passage& passage, int at, uint32_t* atoms) {
  const Segment& segment = paragraph_[at];
  const auto& known = passage.type(at).atoms;
  std::memcpy(atoms, known.data(), sizeof known);
  atoms[kAtomGap] = small_atom(segment.spaced());
  const bool script =
      segment.sort >= Sort::kIdeograph && segment.sort <= Sort::kCaseless && model_.words.exists();
  atoms[kAtomKind] = small_atom(segment.kind + (script ? 8 * uint32_t(segment.sort) : 0));
  if (model_.reads_chunks) atoms[kAtomChunk] = chunk_atom(passage, at, atoms[kAtomForm]);
  if (model_.reads_matches)
    std::memcpy(atoms + kAtomMatch, matches_[at].data(), sizeof(WordMatches::Atoms));
}

// Only the segments that the questions' templates reach are encoded, end to end.
void Tokenizer::ask(const Passage& passage, int32_t margin) {
  uint8_t* answers = room_for(answers_, questions_.size());
  constexpr size_t kMostWords = kWindow + 2 * kMaxOffset + 2;
  WordCode* codes = room_for(codes_, kMostWords);
  size_t* asked = room_for(asked_, kMostWords);
  for (size_t number = 0; number < questions_.size();) {
    chooser_.start(kMostWords, kClassesPerVector);
    size_t words = 0;
    for (int next = 0; number < questions_.size() && words < kWindow; ++number) {
      const auto [at, allowed] = questions_[number];
      if (number + kQuestionsAhead < questions_.size()) {
        const int coming = questions_[number + kQuestionsAhead].segment;
        for (const int offset : {-1, 0, 1, 2}) types_.prefetch(passage.text(coming + offset));
      }
      const int end = std::min(at + model_.reach_ahead + 1, passage.size());
      for (next = std::max(next, at - model_.reach_back); next < end; ++next)
        encode(passage, next, codes[words++].atoms);
      const int word = static_cast<int>(words) - (next - at) + 1;
      asked[word] = number;
      const int classes = allowed == 0 ? kSeveralWords + 1 : allowed & kNoBreak ? 3 : 2;
      chooser_.add(word, classes);
      for (int choice = 0; choice < std::min(classes, kOneWord); ++choice) {
        if (!(allowed >> choice & 1)) chooser_.rule_out(word, choice);
      }
    }
    context_.load_words({codes, words});
    chooser_.choose(model_.groups, context_, margin, [&](int word) {
      answers[asked[word]] = static_cast<uint8_t>(chooser_.choice(word));
    });
  }
}

void Tokenizer::add_tokens(const Passage& passage, size_t longest, int32_t margin,
                           std::vector<Token>& tokens) {
  questions_.clear(), doubtful_tokens_.clear();
  const bool has_doubts = model_.multiwords.has_doubts();
  size_t in_sentence = 0;
  for (int at = 0, first = 0; at < passage.size(); ++at) {
    if (allowed_[at] == kNoBreak) continue;
    const bool goes_on = allowed_[at] == kTokenBreak && ++in_sentence < longest;
    in_sentence = goes_on ? in_sentence : 0;
    if (has_doubts && first == at && model_.multiwords.is_doubtful(passage.text(at, at)))
      questions_.push_back({at, 0}), doubtful_tokens_.push_back(tokens.size());
    tokens.push_back({paragraph_[first].start, paragraph_[at].end,
                      goes_on ? Break::kToken : Break::kSentence, paragraph_[at].spaced()});
    first = at + 1;
  }
  tokens.back().after = Break::kParagraph;
  ask(passage, margin);
  for (size_t at = 0; at < questions_.size(); ++at)
    tokens[doubtful_tokens_[at]].one_word = answers_[at] == kOneWord;
}

void Tokenizer::tokenize(std::string_view text, std::vector<Token>& tokens,
                         const TextOptions& options, int32_t margin) {
  find_segments(text, model_.splits, segments_, model_.words.exists());
  tokens.clear();
  for (size_t first = 0, last = 0; last < segments_.size(); ++last) {
    if (segments_[last].gap != Gap::kParagraph) continue;
    paragraph_ = {&segments_[first], last + 1 - first};
    first = last + 1;
    chunk_.last = -1;
    Passage passage(model_, types_, text, paragraph_, room_for(allowed_, paragraph_.size()),
                    rulings_);
    narrow_down(passage, options);
    settle_plain_breaks();
    if (model_.reads_matches) matches_.find(passage);
    ask(passage, margin);
    for (size_t at = 0; at < questions_.size(); ++at)
      allowed_[questions_[at].segment] = static_cast<Breaks>(1 << answers_[at]);
    add_tokens(passage, options.lines() == Lines::kSentence ? kMaxLineTokens : kMaxSentenceTokens,
               margin, tokens);
  }
}

bool Tokenizer::expand(std::string_view token, std::string& words) {
  const auto try_rules = [&] { return model_.multiwords.expand(token, words); };
  return !model_.multiwords.empty() && is_multiword_.get(fingerprint(token), try_rules) &&
         try_rules();
}

}  // namespace pydfs
