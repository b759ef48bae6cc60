// A paragraph's segments, as the rules that narrow down its breaks see them.
#pragma once

#include <string_view>
#include <vector>

#include "tokenize/tokenizer_model.h"

namespace pydfs {

// For training: what a convention said of the break that follows `end` bytes of text.
struct Ruling {
  Convention convention;
  uint32_t end;
  Breaks allowed;
};

// Segments count from 0. Any place may be asked about, and past the edges there is nothing.
class Passage {
 public:
  Passage(const TokenizerModel& model, SegmentTypes& types, std::string_view text,
          Span<const Segment> segments, Breaks* allowed, std::vector<Ruling>* rulings)
      : model_(model),
        types_(types),
        text_(text),
        segments_(segments),
        allowed_(allowed),
        rulings_(rulings) {}

  const TokenizerModel& model() const { return model_; }
  int size() const { return static_cast<int>(segments_.size()); }
  bool has(int at) const { return static_cast<size_t>(at) < segments_.size(); }
  const Segment& segment(int at) const { return segments_[at]; }

  Sort sort(int at) const { return has(at) ? segments_[at].sort : Sort::kNothing; }
  Gap gap(int at) const { return has(at) ? segments_[at].gap : Gap::kParagraph; }
  // Whether the next segment follows with nothing between, or with something that shows.
  bool touches(int at) const { return gap(at) == Gap::kNone; }
  bool spaced(int at) const { return !has(at) || segments_[at].spaced(); }
  std::string_view text(int first, int last) const {
    return {text_.data() + segments_[first].start, segments_[last].end - segments_[first].start};
  }
  std::string_view text(int at) const { return has(at) ? text(at, at) : std::string_view(); }
  char byte(int at) const { return has(at) ? text_[segments_[at].start] : '\0'; }

  bool is_word(int at) const { return sort(at) <= Sort::kCaseless; }
  bool is_cased(int at) const { return sort(at) <= Sort::kCapital; }
  bool ends_sentences(int at) const {
    return sort(at) >= Sort::kStop && sort(at) <= Sort::kSureFinal;
  }
  bool is_quote(int at) const { return sort(at) == Sort::kQuote || sort(at) == Sort::kApostrophe; }
  // These two need a segment at the place.
  const SegmentTypes::Type& type(int at) const { return types_[text(at, at)]; }
  uint32_t fact(int at, WordFacts::Field field) const { return type(at).facts[field]; }
  // Whether it has a capital that only the start of a sentence would explain.
  bool opens_sentence(int at) const {
    return sort(at) == Sort::kCapital &&
           fact(at, WordFacts::kCapitals) == WordFacts::kOpensSentences;
  }

  Breaks allowed(int at) const { return has(at) ? allowed_[at] : kSentenceBreak; }
  // Narrows the breaks after a segment, unless that would leave none: earlier rules win.
  void allow(Convention convention, int at, Breaks breaks) {
    if (!model_.follows(convention) || !has(at) || !(allowed_[at] & breaks)) return;
    if (rulings_ && allowed_[at] & ~breaks)
      rulings_->push_back({convention, segments_[at].end, breaks});
    allowed_[at] &= breaks;
  }
  void join(Convention convention, int first, int last) {
    for (int at = first; at < last; ++at) allow(convention, at, kNoBreak);
  }
  // Even where the segments would not allow it.
  void force(int at, Breaks breaks) { allowed_[at] = breaks; }

 private:
  const TokenizerModel& model_;
  SegmentTypes& types_;
  std::string_view text_;
  Span<const Segment> segments_;
  Breaks* allowed_;
  std::vector<Ruling>* rulings_;
};

}  // namespace pydfs
