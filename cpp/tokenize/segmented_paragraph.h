// A paragraph's segments, with the breaks that the rules still allow after each.
#pragma once

#include <string_view>
#include <vector>

#include "tokenize/tokenizer_model.h"

namespace pydfs {

// For training: a convention's decision about the break that follows `end` bytes of text.
struct RuleDecision {
  Convention convention;
  uint32_t end;
  Breaks allowed;
};

// Segments count from 0. Most accessors take any position, and give a neutral value outside the
// paragraph.
class SegmentedParagraph {
 public:
  SegmentedParagraph(const TokenizerModel& model, SegmentTypes& types, std::string_view text,
                     Span<Segment> segments, Breaks* allowed, std::vector<RuleDecision>* decisions)
      : model_(model),
        types_(types),
        text_(text),
        segments_(segments),
        allowed_(allowed),
        decisions_(decisions) {}

  const TokenizerModel& model() const { return model_; }
  int size() const { return static_cast<int>(segments_.size()); }
  bool has(int at) const { return static_cast<size_t>(at) < segments_.size(); }
  const Segment& segment(int at) const { return segments_[at]; }

  SegmentCategory category(int at) const {
    return has(at) ? segments_[at].category : SegmentCategory::kOutOfRange;
  }
  Gap gap(int at) const { return has(at) ? segments_[at].gap : Gap::kParagraph; }
  // Whether the next segment follows with nothing between, or with something that shows.
  bool touches(int at) const { return gap(at) == Gap::kNone; }
  bool spaced(int at) const { return !has(at) || segments_[at].spaced(); }
  std::string_view text(int first, int last) const {
    return {text_.data() + segments_[first].start, segments_[last].end - segments_[first].start};
  }
  std::string_view text(int at) const { return has(at) ? text(at, at) : std::string_view(); }
  // The white space after a segment that is not the last.
  std::string_view gap_text(int at) const {
    return text_.substr(segments_[at].end, segments_[at + 1].start - segments_[at].end);
  }
  char byte(int at) const { return has(at) ? text_[segments_[at].start] : '\0'; }

  bool is_word(int at) const { return category(at) <= SegmentCategory::kCaseless; }
  bool is_cased(int at) const { return category(at) <= SegmentCategory::kCapital; }
  bool ends_sentences(int at) const {
    return category(at) >= SegmentCategory::kFullStop &&
           category(at) <= SegmentCategory::kUnambiguousTerminator;
  }
  bool is_quote(int at) const {
    return category(at) == SegmentCategory::kQuote || category(at) == SegmentCategory::kApostrophe;
  }
  Segment::Role role(int at) const { return has(at) ? segments_[at].role : Segment::kNoRole; }
  void set_role(int at, Segment::Role role) { segments_[at].role = role; }
  // These two need a position inside the paragraph.
  const SegmentTypes::Type& type(int at) const { return types_[text(at, at)]; }
  uint32_t fact(int at, WordFacts::Field field) const { return type(at).facts[field]; }
  // Whether it has a capital that only the start of a sentence would explain.
  bool opens_sentence(int at) const {
    return category(at) == SegmentCategory::kCapital &&
           fact(at, WordFacts::kCapitalization) == WordFacts::kSentenceInitial;
  }

  Breaks allowed(int at) const { return has(at) ? allowed_[at] : kSentenceBreak; }
  // Narrows the breaks after a segment, unless that would leave none: earlier rules win.
  void allow(Convention convention, int at, Breaks breaks) {
    if (!model_.follows(convention) || !has(at) || !(allowed_[at] & breaks)) return;
    if (decisions_ && allowed_[at] & ~breaks)
      decisions_->push_back({convention, segments_[at].end, breaks});
    allowed_[at] &= breaks;
  }
  void join(Convention convention, int first, int last) {
    for (int at = first; at < last; ++at) allow(convention, at, kNoBreak);
  }
  // Even where the segments would not allow it.
  void force(int at, Breaks breaks) { allowed_[at] = breaks; }
  void join_across_space(Convention convention, int at) {
    allowed_[at] |= model_.follows(convention) * kNoBreak;
    allow(convention, at, kNoBreak);
  }
  // From now on, the line break after this segment is read as no gap at all.
  void close_gap(int at) { segments_[at].gap = Gap::kNone; }

 private:
  const TokenizerModel& model_;
  SegmentTypes& types_;
  std::string_view text_;
  Span<Segment> segments_;
  Breaks* allowed_;
  std::vector<RuleDecision>* decisions_;
};

}  // namespace pydfs
