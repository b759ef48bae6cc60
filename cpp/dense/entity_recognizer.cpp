#include "dense/entity_recognizer.h"

#include <algorithm>

#include "base/strings.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

// The capital that opens a sentence makes the network take some adverbs and articles for names.
void drop_false_opening(Span<const Analysis> words, Span<std::string_view> tags) {
  constexpr std::string_view kNeverNames[] = {"ADP", "ADV", "AUX", "CCONJ", "DET", "SCONJ"};
  size_t first = 0;
  while (first < words.size() && words[first].upos == "PUNCT") ++first;
  if (first == words.size() || tags[first].empty()) return;
  if (first + 1 < words.size() && starts_with(tags[first + 1], "I-")) return;
  if (std::count(std::begin(kNeverNames), std::end(kNeverNames), words[first].upos) > 0 &&
      starts_with_capital(words[first].form)) {
    tags[first] = {};
  }
}

}  // namespace

Span<const uint8_t> EntityDecoder::decode(const int16_t* scores, size_t stride, int words,
                                          int tags) {
  totals_.assign(tags, -(1 << 30));
  totals_[0] = 0;
  uint8_t* before = room_for(before_, size_t(words) * tags);
  int best = 0;
  for (int word = 0; word < words; ++word, scores += stride, before += tags) {
    const int32_t lead = totals_[best];
    std::fill_n(before, tags, best);
    totals_[0] = lead + scores[0], best = 0;
    for (int inside = 2; inside < tags; inside += 2) {
      const int begin = inside - 1;
      before[inside] = static_cast<uint8_t>(totals_[inside] > totals_[begin] ? inside : begin);
      totals_[inside] = totals_[before[inside]] + scores[inside];
      totals_[begin] = lead + scores[begin] - kStartCost;
      for (const int tag : {begin, inside}) best = totals_[tag] > totals_[best] ? tag : best;
    }
  }
  path_.resize(words);
  for (int word = words; word-- > 0; best = (before -= tags)[best]) path_[word] = uint8_t(best);
  for (int word = words; word-- > 1;) {
    scores -= stride;
    const int tag = path_[word], before_it = path_[word - 1];
    const bool follows_own_kind = tag % 2 == 1 && (before_it == tag || before_it == tag + 1);
    if (follows_own_kind && scores[tag] - scores[tag + 1] < kSureLead) ++path_[word];
  }
  return path_;
}

void EntityRecognizer::score(WordVectors& vectors, const WordLists& all) {
  vectors.run_lstm(network_.entity_layer, all);
  const Matrix matrix = network_.entities.matrix();
  const size_t words = all.positions.size(), stride = matrix.outputs;
  const uint8_t** states = room_for(states_, words);
  for (size_t at = 0; at < words; ++at) states[at] = vectors.states(at);
  int16_t* scores = room_for(scores_, words * stride);
  kernels_.multiply(matrix, {states, matrix.inputs}, {}, static_cast<int>(words), scores);
}

void EntityRecognizer::find(const Batch& batch, WordVectors& vectors, const WordLists& all,
                            Document& document) {
  score(vectors, all);
  const size_t stride = network_.entities.outputs();
  const Span<std::string_view> column = document.entities.fill(document.words());
  const int tags = static_cast<int>(network_.entity_tags.size());
  for (int sentence = 0; sentence < all.sentences(); ++sentence) {
    const Request& request = batch.requests[sentence];
    const int16_t* own = scores(all.starts[sentence] + request.own_start());
    size_t word = request.first_word;
    for (const int tag : decoder_.decode(own, stride, request.words - request.own_start(), tags))
      column[word++] = tag == 0 ? std::string_view() : network_.entity_tags[tag];
    const size_t count = word - request.first_word;
    if (request.own_start() == 0) {
      drop_false_opening({&document.analyses[request.first_word], count},
                         column.slice(request.first_word, count));
    }
  }
}

}  // namespace pydfs
