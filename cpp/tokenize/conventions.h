// Rules that restrict the possible breaks of a paragraph before the classifier runs. They name no
// word of any language: what they need to know of one comes from the model.
#pragma once

#include "tokenize/segmented_paragraph.h"
#include "tokenize/text_options.h"

namespace pydfs {

// Each takes the positions of the paragraph's punctuation: the segments with a category from
// `SegmentCategory::kOpeningBracket` on.
void find_paired_marks(SegmentedParagraph& paragraph, Span<const int> punctuation);
void find_multipart_abbreviations(SegmentedParagraph& paragraph, Span<const int> punctuation,
                                  const TextOptions& options);
void find_special_tokens(SegmentedParagraph& paragraph, Span<const int> punctuation);
void find_abbreviations(SegmentedParagraph& paragraph, Span<const int> punctuation,
                        const TextOptions& options);
void find_sentence_ends(SegmentedParagraph& paragraph, Span<const int> punctuation);
void find_outer_marks(SegmentedParagraph& paragraph, Span<const int> punctuation);
void find_spaced_tokens(SegmentedParagraph& paragraph);

// Whether the writer starts sentences with capitals, so that a lower-case word starts none.
bool uses_capitals(const SegmentedParagraph& paragraph, int at);
// Whether the word has a capital that it would have inside a sentence too.
bool is_proper_name(const SegmentedParagraph& paragraph, int at);
bool is_listed_extension(std::string_view text);
// The last segment of a bullet or number that starts a list's item at `at`, or -1.
int list_marker_end(const SegmentedParagraph& paragraph, int at);
// `ends` are the last segments of the paragraph's lines.
void classify_line_breaks(SegmentedParagraph& paragraph, Span<const int> ends);
// Chinese and Japanese are wrapped anywhere, even inside a word.
void join_wrapped_lines(SegmentedParagraph& paragraph, Span<const int> ends);

}  // namespace pydfs
