#include "morphology/morpheme_segmenter.h"

#include "base/strings.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

// Of a piece that is not the whole word, in letters.
constexpr size_t kMaxPieceLetters = 12;

struct Letter {
  uint32_t code = 0, kind = 0;
};

Letter letter_at(std::string_view text, size_t at) {
  if (at >= text.size()) return {};
  const CharInfo one = next_char(text, at);
  return {one.kind == CharClass::kDigit ? uint32_t{'0'} : one.lower,
          static_cast<uint32_t>(one.kind)};
}

Letter letter_before(std::string_view text, size_t end) {
  return end == 0 ? Letter{} : letter_at(text, previous_char(text, end));
}

bool has_morpheme(std::string_view lemma, uint32_t atom) {
  while (!lemma.empty()) {
    if (form_atom(take_morpheme(lemma)) == atom) return true;
  }
  return false;
}

}  // namespace

std::string_view take_morpheme(std::string_view& lemma) {
  const size_t end = lemma.find('+', 1);
  const std::string_view piece = lemma.substr(0, end);
  lemma.remove_prefix(end == lemma.npos ? lemma.size() : end + 1);
  return piece;
}

MorphemeSegmenter::MorphemeSegmenter(const Archive& archive)
    : counts_(archive, "morphemes.counts"),
      weights_(archive, "morphemes.weights"),
      tags_(archive, "morphemes.tags", int64_t{1} << 30) {
  const std::string_view lines = archive.text("morphemes.rules");
  bool valid = find_invalid_utf8(lines) == lines.npos && lines.find('\r') == lines.npos;
  for (std::string_view line : split(lines, "\n")) {
    const std::string_view letters = take_until(line, '\t'), morphemes = take_until(line, '\t');
    const int rank = to_number(line);
    valid &= !letters.empty() && !morphemes.empty() && rank >= 0;
    rules_[letters].push_back({morphemes, static_cast<uint32_t>(rank)});
  }
  check_model(valid, "its rules for morphemes cannot be read");
}

MorphemeSegmenter::TagParts MorphemeSegmenter::parts_of(const TagCode& tag) const {
  const uint32_t parts = std::max(tags_.find(tag.tag), 0);
  return {tag.upos, parts >> 15, parts & 0x7FFF};
}

void MorphemeSegmenter::describe(Piece& piece, std::string_view form, TagParts tag,
                                 uint32_t rule_rank, std::string_view own_lemma) const {
  std::string_view rest = piece.rewritten;
  const std::string_view stem_end = take_morpheme(rest);
  FormHash hash;
  hash.add(piece.copied), hash.add(stem_end);
  const uint32_t stem = hash.atom(),
                 rule = piece.rewritten.empty() ? 0 : hash_text(piece.rewritten);
  const auto size =
      static_cast<uint32_t>(std::min<size_t>(count_chars(piece.copied) + count_chars(stem_end), 6));
  const bool is_first = piece.start == 0, is_last = piece.end == form.size();
  const uint32_t place = is_first | is_last << 1 | (rule != 0) << 2, shape = size << 3 | place;

  const MorphemeCounts counts{counts_.find(stem)};
  const uint32_t listed = counts[MorphemeCounts::kListed];
  const uint32_t types = counts[MorphemeCounts::kTreebankTypes] - has_morpheme(own_lemma, stem);
  const uint32_t seen = (types > 0) + (types > 1) + (types > 3) + (types > 9);
  const uint32_t in_place =
      counts[is_first ? MorphemeCounts::kListedFirst : MorphemeCounts::kListedLast];
  const Letter before = letter_before(form, piece.start), first = letter_at(form, piece.start);
  const Letter last = letter_before(form, piece.end), after = letter_at(form, piece.end);
  const uint32_t edge_tag = is_last ? tag.last : is_first ? tag.first : 0;
  const size_t mark = rest.rfind('+');
  piece.last = rest.empty() ? stem : form_atom(rest.substr(mark == rest.npos ? 0 : mark + 1));
  piece.first = stem;
  const uint32_t kinds = ((before.kind << 3 | first.kind) << 3 | last.kind) << 3 | after.kind;
  piece.features = {
      stem,
      stem + place,
      hash_pair(stem, tag.upos) + is_first,
      hash_pair(piece.last, edge_tag) + place,
      shape << 8 | listed,
      shape << 8 | seen << 4 | (listed + 2) / 3,
      shape << 8 | in_place,
      hash_pair(place << 8 | (counts[MorphemeCounts::kListedAsVerbStem] + 1) / 2, tag.first),
      hash_pair(shape, edge_tag) + (listed > 0),
      hash_pair(shape, tag.upos) + (seen > 0),
      shape << 12 | kinds,
      hash_pair(last.code, shape),
      hash_pair(first.code, shape),
      hash_pair(last.code, after.code),
      hash_pair(after.code, shape),
      hash_pair(before.code, shape),
      hash_pair(rule, place) + piece.copied.empty(),
      hash_pair(rule, after.code) + 2 * (rule == 0) * last.code * is_last,
      hash_pair(rule_rank << 8 | (listed + 2) / 3, tag.upos),
      hash_pair(shape, static_cast<uint32_t>(form.size())) + (listed > 0)};
  for (uint32_t at = 0; at < piece.features.size(); ++at)
    piece.features[at] = hash_pair(piece.features[at], ~at);
}

std::vector<MorphemeSegmenter::Piece> MorphemeSegmenter::lattice(std::string_view form,
                                                                 TagParts tag,
                                                                 std::string_view own_lemma) const {
  std::vector<size_t> starts{0};
  for (size_t at = 0; at < form.size(); starts.push_back(at)) next_char(form, at);
  const size_t letters = starts.size() - 1;
  std::vector<Piece> pieces;
  if (letters > kMaxLetters) return pieces;
  const auto slice = [&](size_t first, size_t end) {
    return form.substr(starts[first], starts[end] - starts[first]);
  };
  struct Match {
    size_t first, end;
    const std::vector<Rule>* rules;
  };
  std::vector<Match> matches;
  for (size_t first = 0; first < letters; ++first) {
    for (size_t end = first + 1; end <= std::min(letters, first + kMaxRuleLetters); ++end) {
      const auto found = rules_.find(slice(first, end));
      if (found != rules_.end()) matches.push_back({first, end, &found->second});
    }
  }
  pieces.reserve(8 * letters);
  const auto add = [&](size_t first, size_t middle, size_t end, Rule rule) {
    pieces.push_back({starts[first], starts[end], slice(first, middle), rule.morphemes, 0, 0, {}});
    describe(pieces.back(), form, tag, rule.rank, own_lemma);
  };
  for (size_t first = 0; first < letters; ++first) {
    for (size_t end = first + 1; end <= letters; ++end) {
      if (end - first <= kMaxPieceLetters || end - first == letters) add(first, end, end, {});
    }
    for (const Match& match : matches) {
      if (match.first < first || match.end - first > kMaxPieceLetters) continue;
      for (const Rule& rule : *match.rules) {
        // A rule that goes on from copied letters must end a known morpheme.
        std::string_view rest = rule.morphemes;
        FormHash stem;
        stem.add(slice(first, match.first)), stem.add(take_morpheme(rest));
        if (match.first == first || counts_.find(stem.atom()) != 0)
          add(first, match.first, match.end, rule);
      }
    }
  }
  return pieces;
}

bool MorphemeSegmenter::segment(std::string_view form, const TagCode& tag,
                                std::string& lemma) const {
  const std::vector<Piece> pieces = lattice(form, parts_of(tag));
  if (pieces.empty()) return false;
  const std::vector<size_t> path = best_path(pieces, [&](uint32_t feature) {
    const auto weight = static_cast<int32_t>(weights_.find(feature));
    return weight == 0 ? 0 : weight - kZeroWeight;
  });
  lemma.clear();
  for (auto at = path.rbegin(); at != path.rend(); ++at)
    lemma.append(lemma.empty() ? "" : "+").append(pieces[*at].copied).append(pieces[*at].rewritten);
  return true;
}

}  // namespace pydfs
