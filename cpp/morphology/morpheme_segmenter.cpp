#include "morphology/morpheme_segmenter.h"

#include "base/simd.h"
#include "base/strings.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

// Of a piece that is not the whole word, in letters.
constexpr size_t kMaxPieceLetters = 12;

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
    if (!valid) break;
    std::string_view rest = morphemes;
    const std::string_view stem_end = take_morpheme(rest);
    Rule rule{morphemes,
              stem_end,
              static_cast<uint32_t>(rank),
              hash_text(morphemes),
              static_cast<uint32_t>(count_chars(stem_end)),
              std::nullopt};
    const size_t mark = rest.rfind('+');
    if (!rest.empty()) rule.last = form_atom(rest.substr(mark == rest.npos ? 0 : mark + 1));
    rules_[letters].push_back(rule);
  }
  check_model(valid, "its rules for morphemes cannot be read");
}

MorphemeSegmenter::TagParts MorphemeSegmenter::parts_of(const TagCode& tag) const {
  const uint32_t parts = std::max(tags_.find(tag.tag), 0);
  return {tag.upos, parts >> 15, parts & 0x7FFF};
}

// Lists one word's pieces. Places here count letters, not bytes.
class MorphemeSegmenter::LatticeBuilder {
 public:
  LatticeBuilder(const MorphemeSegmenter& model, std::string_view form, TagParts tag,
                 std::string_view own_lemma)
      : model_(model), form_(form), tag_(tag), own_lemma_(own_lemma) {}

  std::vector<Piece> build() && {
    if (!read_letters()) return {};
    pieces_.reserve(12 * size_);
    find_rules();
    for (size_t first = 0; first < size_; ++first) add_pieces_from(first);
    return std::move(pieces_);
  }

 private:
  struct Letter {
    uint32_t code = 0, kind = 0;
  };
  struct Match {
    size_t first, end;
    const std::vector<Rule>* rules;
  };

  std::string_view slice(size_t first, size_t end) const {
    return form_.substr(starts_[first], starts_[end] - starts_[first]);
  }
  bool read_letters();
  void find_rules();
  void add_pieces_from(size_t first);
  void add(size_t first, size_t middle, size_t end, const Rule& rule, uint32_t stem,
           MorphemeCounts counts);

  const MorphemeSegmenter& model_;
  std::string_view form_;
  TagParts tag_;
  std::string_view own_lemma_;
  size_t size_ = 0, match_count_ = 0;
  std::array<size_t, kMaxLetters + 1> starts_;
  std::array<Letter, kMaxLetters + 2> letters_;  // with a blank on each side
  std::array<Match, kMaxLetters * kMaxRuleLetters> matches_;
  std::vector<Piece> pieces_;
};

bool MorphemeSegmenter::LatticeBuilder::read_letters() {
  starts_[0] = 0;
  for (size_t at = 0; at < form_.size(); starts_[size_] = at) {
    if (size_ == kMaxLetters) return false;
    const CharInfo one = next_char(form_, at);
    letters_[++size_] = {one.kind == CharClass::kDigit ? uint32_t{'0'} : one.lower,
                         static_cast<uint32_t>(one.kind)};
  }
  return true;
}

void MorphemeSegmenter::LatticeBuilder::find_rules() {
  for (size_t first = 0; first < size_; ++first) {
    for (size_t end = first + 1; end <= std::min(size_, first + kMaxRuleLetters); ++end) {
      const auto found = model_.rules_.find(slice(first, end));
      if (found != model_.rules_.end()) matches_[match_count_++] = {first, end, &found->second};
    }
  }
}

void MorphemeSegmenter::LatticeBuilder::add_pieces_from(size_t first) {
  // An unknown morpheme nearly always starts the word, or follows a change of script.
  const bool may_be_new = letters_[first].kind != letters_[first + 1].kind;
  std::array<FormHash, kMaxLetters + 1> copied;  // by where the copied letters end
  for (size_t end = first + 1; end <= size_; ++end) {
    copied[end] = copied[end - 1];
    copied[end].add(slice(end - 1, end));
    if (end - first > kMaxPieceLetters && end - first < size_) continue;
    const MorphemeCounts counts{model_.counts_.find(copied[end].atom())};
    if (may_be_new || counts.bits != 0 || end == first + 1)
      add(first, end, end, {}, copied[end].atom(), counts);
  }
  for (const Match& match : Span<const Match>(matches_.data(), match_count_)) {
    if (match.first < first || match.end - first > kMaxPieceLetters) continue;
    for (const Rule& rule : *match.rules) {
      FormHash stem = copied[match.first];
      stem.add(rule.stem_end);
      const MorphemeCounts counts{model_.counts_.find(stem.atom())};
      // A rule that goes on from copied letters must end a known morpheme.
      if (match.first == first || counts.bits != 0)
        add(first, match.first, match.end, rule, stem.atom(), counts);
    }
  }
}

void MorphemeSegmenter::LatticeBuilder::add(size_t start, size_t middle, size_t end,
                                            const Rule& rewriting, uint32_t stem,
                                            MorphemeCounts counts) {
  const TagParts tag = tag_;
  const uint32_t rule = rewriting.atom;
  const uint32_t size =
      std::min(static_cast<uint32_t>(middle - start) + rewriting.stem_letters, 6u);
  const bool is_first = start == 0, is_last = end == size_;
  const uint32_t place = is_first | is_last << 1 | (rule != 0) << 2, shape = size << 3 | place;
  const uint32_t listed = counts[MorphemeCounts::kListed];
  const uint32_t types = counts[MorphemeCounts::kTreebankTypes] - has_morpheme(own_lemma_, stem);
  const uint32_t seen = (types > 0) + (types > 1) + (types > 3) + (types > 9);
  const uint32_t in_place =
      counts[is_first ? MorphemeCounts::kListedFirst : MorphemeCounts::kListedLast];
  const Letter before = letters_[start], first = letters_[start + 1];
  const Letter last = letters_[end], after = letters_[end + 1];
  const uint32_t edge_tag = is_last ? tag.last : is_first ? tag.first : 0;
  Piece& piece = pieces_.emplace_back();
  piece.start = starts_[start], piece.end = starts_[end];
  piece.copied = slice(start, middle), piece.rewritten = rewriting.morphemes;
  piece.first = stem, piece.last = rewriting.last.value_or(stem);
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
      hash_pair(rewriting.rank << 8 | (listed + 2) / 3, tag.upos),
      hash_pair(shape, static_cast<uint32_t>(form_.size())) + (listed > 0)};
  for (uint32_t at = 0; at < piece.features.size(); ++at)
    piece.features[at] = hash_pair(piece.features[at], ~at);
}

std::vector<MorphemeSegmenter::Piece> MorphemeSegmenter::lattice(std::string_view form,
                                                                 TagParts tag,
                                                                 std::string_view own_lemma) const {
  return LatticeBuilder(*this, form, tag, own_lemma).build();
}

bool MorphemeSegmenter::segment(std::string_view form, const TagCode& tag,
                                std::string& lemma) const {
  const std::vector<Piece> pieces = lattice(form, parts_of(tag));
  if (pieces.empty()) return false;
  const auto weigh = [&](Span<const uint32_t> features) {
    return weights_.sum(features, kZeroWeight);
  };
  const std::vector<size_t> path = vectorised([&] { return best_path(pieces, weigh); });
  lemma.clear();
  for (auto at = path.rbegin(); at != path.rend(); ++at)
    lemma.append(lemma.empty() ? "" : "+").append(pieces[*at].copied).append(pieces[*at].rewritten);
  return true;
}

}  // namespace pydfs
