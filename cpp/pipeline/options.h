// The options of a run, and its statistics.
#pragma once

#include <functional>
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
  // CPU time to read or tokenize, to encode and tag words, and from there to labelled trees.
  double read_seconds = 0, tag_seconds = 0, parse_seconds = 0;
  FeatureCost cost;

  void add(const Stats& other) {
    sentences += other.sentences, words += other.words, refined_words += other.refined_words;
    read_seconds += other.read_seconds, tag_seconds += other.tag_seconds;
    parse_seconds += other.parse_seconds;
    cost.spent += other.cost.spent, cost.unpruned += other.cost.unpruned;
  }
};

struct Options {
  Thresholds thresholds;
  Span<const int16_t> confidence_knots = {};  // empty for no confidences
  bool keep_heads = false;
  bool retag = false;
  bool skip_errors = false;  // in place of throwing
  Writer write = {};         // CoNLL-U, if there is none
  bool entities = false;
  TextOptions text = {};
  bool spare_given_trees = false;  // A sentence with a whole tree is left as it is.
  std::shared_ptr<const UserLexicon> lexicon = {};
  bool enhanced = false;
  std::shared_ptr<const Teacher> teacher = {};  // null for no refining; it needs a dense model
  Span<const int16_t> doubt_knots = {};         // the confidence knots, if there is a teacher
};

}  // namespace pydfs
