#pragma once

#include "train/common/learner.h"
#include "train/text/word_counts.h"

namespace pydfs {

// The tokenizer, with its multiword rules and the table of words. `sample` is what `counts` began
// with.
Archive train_tokenizer(const WordCounts& counts, const Sample& sample, std::string_view templates,
                        const Schedule& schedule);
// `words` must hold that table.
Archive train_lemmas(const Archive& words, const Sample& sample, const Lexicon& lexicon);

}  // namespace pydfs
