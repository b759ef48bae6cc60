#include "dense/dense_tagger.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/simd.h"
#include "morphology/tag_evidence.h"

namespace pydfs {

DenseTagger::DenseTagger(const DenseModel& model)
    : inventory_(model.network.inventory),
      model_(model),
      lemmatizer_(model.lemmas),
      given_(inventory_),
      by_coarse_tag_(inventory_.coarse_tags()) {
  const int end = kArcBins + static_cast<int>(inventory_.coarse_tags());
  allowing(kArcBins, end, [](int) { return true; });
  any_coarse_tag_ = ceilings_;
  for (const TagInventory::Tag& tag : inventory_.tags())
    is_lemma_tag_.push_back(!model.lemmas.empty() && model.lemmas.is_uninflected(tag.code));
}

template <class Passes>
const int16_t* DenseTagger::allowing(int first, int end, Passes passes) {
  ceilings_.assign(in_panels(end), kLowestScore);
  bool any = false;
  for (int at = first; at < end; ++at) {
    if (passes(at - first)) ceilings_[at] = kHighestScore, any = true;
  }
  if (!any) std::fill(ceilings_.begin() + first, ceilings_.begin() + end, kHighestScore);
  return ceilings_.data();
}

void DenseTagger::start(Span<const Analysis* const> words) {
  words_ = words;
  coarse_.assign(words.size(), -1);
  full_.assign(words.size(), -1), whole_.assign(words.size(), -1);
  in_doubt_.assign(words.size(), false), is_inflected_.assign(words.size(), false);
  doubts_.clear();
}

void DenseTagger::choose_coarse_tags(const WordVectors& vectors, Span<const uint16_t> words,
                                     int32_t margin) {
  const int size = static_cast<int>(any_coarse_tag_.size());
  const int end = kArcBins + static_cast<int>(inventory_.coarse_tags());
  const auto narrow_margin = static_cast<int16_t>(std::clamp<int32_t>(margin, 0, kHighestScore));
  for (const int word : words) {
    const Analysis& given = *words_[word];
    if (!inventory_.lacks_coarse_tag(given)) continue;
    const auto fits = [&](int coarse) { return inventory_.has_xpos(coarse, given.xpos); };
    const int16_t* ceilings =
        given.xpos.empty() ? any_coarse_tag_.data() : allowing(kArcBins, end, fits);
    const Best best = kernels_.find_best(vectors.scores(word), ceilings, size, narrow_margin);
    coarse_[word] = std::max(best.choice - kArcBins, 0), in_doubt_[word] = best.has_rival;
  }
}

void DenseTagger::list_for_full_tags(Extent sentence) {
  for (int word = sentence.root + 1; word <= sentence.last(); ++word) {
    const Analysis& given = *words_[word];
    const int coarse = inventory_.lacks_coarse_tag(given)
                           ? coarse_[word]
                           : inventory_.find_coarse(given_.code(given).upos);
    if (coarse >= 0) by_coarse_tag_[coarse].push_back(static_cast<uint16_t>(word));
  }
}

// Each coarse tag has a matrix of its own, so the words go in groups.
void DenseTagger::choose_full_tags(const WordVectors& vectors) {
  constexpr size_t kAtOnce = WordVectors::kAtOnce;
  for (int coarse = 0; coarse < static_cast<int>(by_coarse_tag_.size()); ++coarse) {
    std::vector<uint16_t>& words = by_coarse_tag_[coarse];
    if (inventory_.size(coarse) == 1 || words.empty()) {
      for (const int word : words) full_[word] = inventory_.first(coarse);
      words.clear();
      continue;
    }
    const MorphologyLayer& layer = model_.network.morphology[coarse];
    const Matrix matrix = layer.output.matrix();
    int16_t* sums = room_for(sums_, kAtOnce * matrix.outputs);
    for (size_t first = 0; first < words.size(); first += kAtOnce) {
      const Span<const uint16_t> some(&words[first], std::min(kAtOnce, words.size() - first));
      const uint8_t* inputs[kAtOnce];
      for (size_t row = 0; row < some.size(); ++row) inputs[row] = vectors.vector(some[row]);
      kernels_.multiply(matrix, {inputs, matrix.inputs}, {}, static_cast<int>(some.size()), sums);
      if (layer.has_attributes()) {
        choose_by_attributes(coarse, some, sums);
      } else {
        choose_whole_tags(coarse, some, sums);
      }
    }
    words.clear();
  }
}

void DenseTagger::choose_whole_tags(int coarse, Span<const uint16_t> words,
                                    const int16_t* outputs) {
  const int first_tag = inventory_.first(coarse), size = static_cast<int>(inventory_.size(coarse));
  const int stride = in_panels(size);
  any_full_tag_.assign(stride, kLowestScore);
  std::fill_n(any_full_tag_.begin(), size, kHighestScore);
  for (const int word : words) {
    const auto fits = [&](int at) { return allows(word, first_tag + at); };
    const int16_t* ceilings = is_restricted(word) ? allowing(0, size, fits) : any_full_tag_.data();
    full_[word] = first_tag + kernels_.find_best(outputs, ceilings, stride, 0).choice;
    outputs += stride;
  }
}

// Each SIMD lane holds one word, so that one addition gives an attribute's score to several words.
void DenseTagger::choose_by_attributes(int coarse, Span<const uint16_t> words,
                                       const int16_t* outputs) {
  using Scores = int32_t __attribute__((vector_size(kLanes * sizeof(int32_t))));
  constexpr int32_t kDisagreementPenalty = 1 << 30;
  const MorphologyLayer& layer = model_.network.morphology[coarse];
  const int first_tag = inventory_.first(coarse), size = static_cast<int>(inventory_.size(coarse));
  const size_t stride = layer.output.outputs();
  int32_t* scores = room_for(lane_scores_, (1 + stride + layer.partial_sums.size()) * kLanes);
  std::fill_n(scores, (1 + stride) * kLanes, 0);
  for (size_t first = 0; first < words.size(); first += kLanes) {
    const int count = static_cast<int>(std::min<size_t>(kLanes, words.size() - first));
    int restricted[kLanes], restricted_count = 0;
    for (int lane = 0; lane < count; ++lane, outputs += stride) {
      for (size_t at = 0; at < stride; ++at) scores[(1 + at) * kLanes + lane] = outputs[at];
      if (is_restricted(words[first + lane])) restricted[restricted_count++] = lane;
    }
    vectorised([&] {
      int32_t* next = scores + (1 + stride) * kLanes;
      for (const auto [left, right] : layer.partial_sums) {
        store(next, load<Scores>(scores + left * kLanes) + load<Scores>(scores + right * kLanes));
        next += kLanes;
      }
      Scores best = Scores{} + std::numeric_limits<int32_t>::min(), choice = {};
      for (int tag = 0; tag < size; ++tag) {
        const auto [left, right] = layer.tags[tag];
        Scores total = load<Scores>(scores + left * kLanes) + load<Scores>(scores + right * kLanes);
        if (restricted_count > 0) {
          int32_t penalties[kLanes] = {};
          for (const int lane : Span<const int>(restricted, restricted_count)) {
            if (!allows(words[first + lane], first_tag + tag))
              penalties[lane] = kDisagreementPenalty;
          }
          total -= load<Scores>(penalties);
        }
        choice = total > best ? Scores{} + tag : choice;
        best = total > best ? total : best;
      }
      for (int lane = 0; lane < count; ++lane)
        full_[words[first + lane]] = first_tag + choice[lane];
    });
  }
}

void DenseTagger::fill(Span<Analysis> words, int first_position, MissingColumns missing) {
  const int* full = &full_[first_position];
  int* whole = &whole_[first_position];
  uint8_t* wants_lemma = &in_doubt_[first_position];  // No layer is left to read the doubts.
  for (size_t at = 0; at < words.size(); ++at) {
    const bool untagged = inventory_.lacks_coarse_tag(words[at]);
    wants_lemma[at] = words[at].lemma.empty() && (missing.lemma || untagged);
    whole[at] = untagged && is_blank(words[at]) ? full[at] : -1;
  }
  if (missing.any_tag()) fill_tags(inventory_, missing, words, full);
  if (model_.lemmas.empty()) return;
  const auto code = [&](size_t at) -> const TagCode& {
    return whole[at] >= 0 ? inventory_.tags()[whole[at]].code : given_.code(words[at]);
  };
  WordPlace* places = room_for(places_, words.size());
  uint64_t* keys = room_for(lemma_keys_, words.size());
  for (size_t at = 0; at < words.size(); ++at) {
    if (!wants_lemma[at]) continue;
    places[at] = word_place(at == 0, at + 1 < words.size() && code(at + 1).upos == proper_noun_);
    keys[at] = lemmatizer_.prefetch(words[at].form, code(at), places[at]);
  }
  for (size_t at = 0; at < words.size(); ++at) {
    if (!wants_lemma[at]) continue;
    const auto [lemma, evidence] =
        lemmatizer_.lemma(words[at].form, code(at), places[at], keys[at]);
    words[at].lemma = lemma;
    if (evidence > TagEvidence::kListed && whole[at] >= 0)
      doubts_.push_back({&words[at], first_position + static_cast<int>(at), places[at], evidence});
  }
}

// A word is tagged anew at most three times: it may get another part of speech, turn out to be no
// auxiliary under its new tag, and turn out to be inflected.
void DenseTagger::reconsider(const WordVectors& vectors) {
  for (int round = 0; round < 3 && !doubts_.empty(); ++round) {
    size_t changed = 0;
    for (const Doubt& doubt : doubts_) {
      int& coarse = coarse_[doubt.position];
      if (doubt.evidence == TagEvidence::kInflected) {
        if (std::exchange(is_inflected_[doubt.position], true)) continue;
      } else {
        if (round > 0 && doubt.evidence == TagEvidence::kUnlisted) continue;
        const int best =
            likeliest_coarse_tag(inventory_, lemmatizer_, doubt.word->form, doubt.place, coarse,
                                 doubt.evidence, vectors.scores(doubt.position) + kArcBins);
        if (std::exchange(coarse, best) == best) continue;
      }
      *doubt.word = {doubt.word->form, {}, {}, {}, {}};
      by_coarse_tag_[coarse].push_back(static_cast<uint16_t>(doubt.position));
      doubts_[changed++] = doubt;
    }
    doubts_.resize(changed);
    choose_full_tags(vectors);
    size_t left = 0;
    for (Doubt& doubt : doubts_) {
      const TagInventory::Tag& tag =
          inventory_.tags()[whole_[doubt.position] = full_[doubt.position]];
      const std::string_view form = doubt.word->form;
      const auto [lemma, evidence] = lemmatizer_.lemma(form, tag.code, doubt.place);
      *doubt.word = {form, lemma, tag.columns.upos, tag.columns.xpos, tag.columns.feats};
      doubt.evidence = evidence;
      if (evidence > TagEvidence::kListed) doubts_[left++] = doubt;
    }
    doubts_.resize(left);
  }
}

}  // namespace pydfs
