// Rules that narrow down the breaks of a paragraph before the classifier is asked. They name no
// word of any language: what they need to know of one comes from the model.
#pragma once

#include "tokenize/passage.h"
#include "tokenize/text_options.h"

namespace pydfs {

// Each takes the places of the paragraph's signs, from `Sort::kOpener` on.
void find_special_tokens(Passage& passage, Span<const int> signs);
void find_abbreviations(Passage& passage, Span<const int> signs, const TextOptions& options);
void find_sentence_ends(Passage& passage, Span<const int> signs);

// The last segment of a bullet or number that starts a list's item at `at`, or -1.
int list_marker_end(const Passage& passage, int at);
// `ends` are the last segments of the paragraph's lines.
void weigh_line_breaks(Passage& passage, Span<const int> ends);

}  // namespace pydfs
