#include "dense/dense_labeller.h"

#include <algorithm>

namespace pydfs {

// A root gets a row too, which nothing reads, so that a word's row is at its position.
void DenseLabeller::score(Span<const int> heads, const WordVectors& vectors,
                          Span<const Analysis* const> analyses) {
  constexpr int kAtOnce = WordVectors::kAtOnce;
  const Network& network = model_.network;
  const int key = network.shape.key, part = network.shape.vector - key, width = network.shape.label;
  const int positions = static_cast<int>(analyses.size()), stride = network.labels.outputs();
  int16_t* scores = room_for(scores_, size_t(positions) * stride);
  int16_t* sums = room_for(sums_, kAtOnce * width);
  const uint8_t *own[kAtOnce], *above[kAtOnce], *bins[kAtOnce];
  uint8_t* pairs[kAtOnce];
  room_for(pairs_, kAtOnce * width);
  for (int first = 0; first < positions; first += kAtOnce) {
    const int count = std::min(kAtOnce, positions - first);
    for (int row = 0; row < count; ++row) {
      const int word = first + row, head = analyses[word] ? heads[word] : word;
      own[row] = vectors.vector(word);
      above[row] = (analyses[head] ? vectors.vector(head) : network.root.data()) + key;
      bins[row] = &network.pair_bins[(analyses[head] ? arc_bin(head - word) : kRootBin) * width];
      pairs[row] = &pairs_[row * width];
    }
    kernels_.multiply(network.pair.matrix(), {own, part}, {above, part}, count, sums);
    kernels_.to_bytes(sums, width, count, bins, kZeroByte, pairs);
    kernels_.multiply(network.labels.matrix(), {pairs, width}, {}, count, scores + first * stride);
  }
}

void DenseLabeller::label(Batch& batch, const WordVectors& vectors, Span<const uint16_t> words,
                          Span<const Analysis* const> analyses, const int* tags) {
  const LabelRules& rules = model_.rules;
  const Span<const int> heads = batch.arcs.best_heads();
  score(heads, vectors, analyses);
  const int stride = model_.network.labels.outputs();
  int16_t* labels = room_for(batch.labels, analyses.size());
  WordTraits* traits = room_for(traits_, analyses.size());
  for (const int word : words) {
    const Analysis& given = *analyses[word];
    traits[word] = tags[word] >= 0
                       ? rules.traits(tags[word])
                       : given_traits_.get(fingerprint(given.upos, fingerprint(given.feats)),
                                           [&] { return rules.traits(given); });
  }
  for (const int word : words) {
    const Analysis& given = *analyses[word];
    const int is_word = analyses[heads[word]] != nullptr;
    const auto side = LabelRules::Side(is_word + (is_word & (heads[word] > word)));
    int16_t* scores = &scores_[word * stride];
    if (is_word) rules.favour_nominal_labels(traits[word], traits[heads[word]], scores);
    const int16_t* ceilings = rules.ceilings(traits[word], side);
    int label = kernels_.find_best(scores, ceilings, stride, 0).choice;
    if (!rules.fits_lemma(label, given)) {
      // The scores stay as they are, so that the next best label does not look certain.
      int16_t* fitting = room_for(ceilings_, stride);
      std::copy_n(ceilings, stride, fitting);
      for (int left = stride; !rules.fits_lemma(label, given) && left > 0; --left) {
        fitting[label] = kLowestScore;
        label = kernels_.find_best(scores, fitting, stride, 0).choice;
      }
    }
    labels[word] = static_cast<int16_t>(label);
  }
  for (const Extent sentence : batch.sentences)
    rules.label_addressees(analyses.slice(sentence.root + 1, sentence.words),
                           labels + sentence.root + 1);
  const bool has_kept_heads = !batch.given().empty() && batch.requests[0].own_start() == 0;
  if (!rules.universal() || has_kept_heads) return;
  for (const Extent sentence : batch.sentences) repair(batch, sentence, analyses);
}

void DenseLabeller::repair(Batch& batch, Extent sentence, Span<const Analysis* const> analyses) {
  const int root = sentence.root;
  const size_t stride = model_.network.labels.outputs();
  const int* found = batch.arcs.best_heads().data() + root;
  heads_.resize(sentence.words + 1);
  for (int word = 1; word <= sentence.words; ++word) heads_[word] = found[word] - root;
  const LabelledTree tree{sentence.words,          &analyses[root], &traits_[root],
                          &scores_[root * stride], stride,          heads_.data(),
                          &batch.labels[root]};
  bool changed = tree_repair_.repair(tree);
  if (!model_.style().projective && !is_tree_(heads_, true, false))
    changed |= tree_repair_.uncross_punctuation(tree);
  for (int word = 1; changed && word <= sentence.words; ++word) {
    if (heads_[word] + root != found[word]) batch.arcs.overrule(root + word, root + heads_[word]);
  }
}

}  // namespace pydfs
