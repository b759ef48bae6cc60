// The options of a run, and its statistics.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "cascade/parser.h"
#include "formats/writers.h"
#include "morphology/user_lexicon.h"
#include "pipeline/teacher.h"
#include "text/document.h"
#include "tokenize/text_options.h"

namespace pydfs {

struct Stats {
  uint64_t sentences = 0, words = 0, refined_words = 0;
  // By the language of the model that parsed them, or `kUndetermined` if none did.
  std::map<std::string, uint64_t> words_by_language;
  uint64_t unparsed_texts = 0;  // the records, paragraphs or sentences that no model fits
  // CPU time to read or tokenize, to encode and tag words, and from there to labelled trees.
  double read_seconds = 0, tag_seconds = 0, parse_seconds = 0;
  FeatureCost cost;

  void add(const Stats& other) {
    sentences += other.sentences, words += other.words, refined_words += other.refined_words;
    for (const auto& [language, count] : other.words_by_language)
      words_by_language[language] += count;
    unparsed_texts += other.unparsed_texts;
    read_seconds += other.read_seconds, tag_seconds += other.tag_seconds;
    parse_seconds += other.parse_seconds;
    cost.spent += other.cost.spent, cost.unpruned += other.cost.unpruned;
  }
};

// How one model analyses a document.
struct Options {
  Thresholds thresholds;
  Span<const int16_t> confidence_knots = {};  // empty for no confidences
  bool keep_heads = false;
  bool retag = false;
  bool entities = false;
  std::shared_ptr<const UserLexicon> lexicon = {};
  bool enhanced = false;
  std::shared_ptr<const Teacher> teacher = {};  // null for no refining; it needs a dense model
  Span<const int16_t> doubt_knots = {};         // the confidence knots, if there is a teacher
};

// How one input is read and written, whichever models analyse it.
struct RunOptions {
  TextOptions text = {};
  bool skip_errors = false;        // in place of throwing
  Writer write = {};               // CoNLL-U, if there is none
  bool spare_given_trees = false;  // A sentence with a whole tree is left as it is.
  bool only_trees = false;         // A sentence that got no tree is not written.
  // The start of the input's running text, if it can be read ahead to choose the language.
  std::string opening = {};
};

}  // namespace pydfs
