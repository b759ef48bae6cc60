// Rules that restrict the possible breaks of a paragraph before the classifier runs. They name no
// word of any language: what they need to know of one comes from the model.
#pragma once

#include "tokenize/segmented_paragraph.h"
#include "tokenize/text_options.h"

namespace pydfs {

// Each takes the positions of the paragraph's punctuation: the segments with a category from
// `SegmentCategory::kOpeningBracket` on.
void find_special_tokens(SegmentedParagraph& paragraph, Span<const int> punctuation);
void find_abbreviations(SegmentedParagraph& paragraph, Span<const int> punctuation,
                        const TextOptions& options);
void find_sentence_ends(SegmentedParagraph& paragraph, Span<const int> punctuation);

// The last segment of a bullet or number that starts a list's item at `at`, or -1.
int list_marker_end(const SegmentedParagraph& paragraph, int at);
// `ends` are the last segments of the paragraph's lines.
void classify_line_breaks(SegmentedParagraph& paragraph, Span<const int> ends);

}  // namespace pydfs
