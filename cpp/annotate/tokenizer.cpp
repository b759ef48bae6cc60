#include "annotate/tokenizer.h"

#include <algorithm>

#include "features/stored_groups.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr size_t kWindow = 256;  // segments classified together
// The classes of the chooser. Joining is last, so that a shorter list rules it out.
constexpr Break kBreaks[] = {Break::kToken, Break::kSentence, Break::kNone};
constexpr size_t kMaxWordsInToken = 16;

}  // namespace

TokenizerModel::TokenizerModel(const Archive& archive)
    : splits(static_cast<Splits>(archive.get<uint8_t>("tokenizer.style", 2)[0])),
      spaces_in_tokens(archive.get<uint8_t>("tokenizer.style", 2)[1]),
      classes(archive),
      abbreviations(archive, "tokenizer.abbreviations", 1),
      multiwords(archive, "multiwords"),
      groups(load_groups(archive, kBoundaryGroup, kClassesPerVector)) {}

void Tokenizer::encode(std::string_view text) {
  WordCode* codes = room_for(codes_, segments_.size());
  for (size_t at = 0, chunk = 0; at < segments_.size(); ++at) {
    const Segment& segment = segments_[at];
    uint32_t* atoms = codes[at].atoms;
    forms_.encode(text.substr(segment.start, segment.end - segment.start), atoms);
    atoms[kAtomGap] = small_atom(segment.gap != Gap::kNone);
    atoms[kAtomKind] = small_atom(segment.kind);
    if (segment.gap == Gap::kNone) continue;
    uint32_t whole = 0;
    for (size_t part = chunk; part <= at; ++part)
      whole = hash_pair(whole, codes[part].atoms[kAtomForm]);
    for (; chunk <= at; ++chunk) codes[chunk].atoms[kAtomChunk] = whole += 0x9E3779B1;
  }
}

// Whether the segment is one, with its full stop next.
bool Tokenizer::is_abbreviation(size_t at) const {
  const std::string_view next = text_.substr(segments_[at].end, 3);
  const uint32_t* atoms = codes_[at].atoms;
  return next[0] == '.' && next != "..." &&
         (model_.abbreviations.find(TokenizerModel::abbreviation_key(atoms)) == 0 ||
          model_.classes.is_abbreviation(atoms));
}

// Decides the breaks after segments `first` to `last`, exclusive, in sight of their neighbours.
void Tokenizer::classify(size_t first, size_t last, size_t paragraph, size_t paragraph_end,
                         int32_t margin) {
  window_ = first - std::min<size_t>(first - paragraph, kMaxOffset);
  const size_t size = std::min(last + kMaxOffset, paragraph_end) - window_;
  context_.load_words({&codes_[window_], size});
  chooser_.start(size, kClassesPerVector);
  for (size_t at = first; at < last; ++at) {
    const Gap gap = segments_[at].gap;
    if (gap == Gap::kNone && is_abbreviation(at)) {
      breaks_[at] = Break::kNone;
      continue;
    }
    const bool may_join =
        (gap == Gap::kNone || (gap == Gap::kOneSpace && model_.spaces_in_tokens)) &&
        !segments_[at].stands_alone() && !segments_[at + 1].stands_alone();
    chooser_.add(static_cast<int>(at - window_ + 1), may_join ? 3 : 2);
  }
  chooser_.choose(model_.groups, context_, margin,
                  [&](int word) { breaks_[window_ + word - 1] = kBreaks[chooser_.choice(word)]; });
}

void Tokenizer::tokenize(std::string_view text, std::vector<Token>& tokens, int32_t margin) {
  find_segments(text, model_.splits, segments_);
  encode(text_ = text);
  breaks_.assign(segments_.size(), Break::kParagraph);
  for (size_t last = 0, paragraph = 0; last < segments_.size(); ++last) {
    if (segments_[last].gap != Gap::kParagraph) continue;
    for (size_t first = paragraph; first < last; first += kWindow) {
      classify(first, std::min(first + kWindow, last), paragraph, last + 1, margin);
    }
    paragraph = last + 1;
  }

  tokens.clear();
  for (size_t at = 0, first = 0, sentence = 0; at < segments_.size(); ++at) {
    Break after = breaks_[at];
    if (after == Break::kNone) continue;
    if (after == Break::kToken && tokens.size() + 1 - sentence == kMaxSentenceTokens)
      after = Break::kSentence;
    tokens.push_back(
        {segments_[first].start, segments_[at].end, after, segments_[at].gap != Gap::kNone});
    if (after != Break::kToken) sentence = tokens.size();
    first = at + 1;
  }
}

bool Tokenizer::expand(std::string_view token, std::string& words) {
  const auto try_rules = [&] { return apply_multiword_rules(token, words); };
  return !model_.multiwords.empty() && is_multiword_.get(fingerprint(token), try_rules) &&
         try_rules();
}

bool Tokenizer::apply_multiword_rules(std::string_view token, std::string& words) const {
  WordCode code;
  encode_form(token, code.atoms);
  const Edit* edit = model_.multiwords.apply(multiword_keys(code), token, words);
  if (!edit || edit->append.find('\t') == edit->append.npos) return false;
  const std::vector<std::string_view> parts = split(words, "\t");
  const auto padded = [](std::string_view part) { return trim(part) != part; };
  if (parts.size() < 2 || parts.size() > kMaxWordsInToken ||
      std::any_of(parts.begin(), parts.end(), padded) || token.find_first_of("@:") != token.npos) {
    return false;
  }
  // Words that spell the token keep its very letters; others take its capital.
  std::string spelt, sliced, rewritten;
  size_t at = 0;
  for (const std::string_view part : parts) {
    const size_t start = at;
    for (size_t left = count_chars(part); left > 0 && at < token.size(); --left)
      next_char(token, at);
    spelt += part;
    sliced.append("\t").append(token.substr(start, at - start));
    rewritten.append("\t").append(part);
  }
  const bool capital = next_char(token, at = 0).kind == CharClass::kUpper;
  words = to_lower(spelt) == to_lower(token) ? sliced.substr(1)
          : capital                          ? capitalised(rewritten.substr(1))
                                             : rewritten.substr(1);
  return true;
}

}  // namespace pydfs
