#include "dense/dense_tagger.h"

#include <algorithm>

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
  room_for(coarse_, words.size());
  full_.assign(words.size(), -1), whole_.assign(words.size(), -1);
  in_doubt_.assign(words.size(), false);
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
    const int first_tag = inventory_.first(coarse),
              size = static_cast<int>(inventory_.size(coarse));
    if (size == 1 || words.empty()) {
      for (const int word : words) full_[word] = first_tag;
      words.clear();
      continue;
    }
    const Matrix matrix = model_.network.full_tags[coarse].matrix();
    any_full_tag_.assign(matrix.outputs, kLowestScore);
    std::fill_n(any_full_tag_.begin(), size, kHighestScore);
    int16_t* sums = room_for(sums_, kAtOnce * matrix.outputs);
    for (size_t first = 0; first < words.size(); first += kAtOnce) {
      const int count = static_cast<int>(std::min(kAtOnce, words.size() - first));
      const uint8_t* inputs[kAtOnce];
      for (int row = 0; row < count; ++row) inputs[row] = vectors.vector(words[first + row]);
      kernels_.multiply(matrix, {inputs, matrix.inputs}, {}, count, sums);
      for (int row = 0; row < count; ++row) {
        const Analysis& given = *words_[words[first + row]];
        const auto fits = [&](int at) {
          return inventory_.tags()[first_tag + at].agrees_with(given);
        };
        const int16_t* ceilings = given.xpos.empty() && given.feats.empty()
                                      ? any_full_tag_.data()
                                      : allowing(0, size, fits);
        full_[words[first + row]] =
            first_tag +
            kernels_.find_best(sums + row * matrix.outputs, ceilings, matrix.outputs, 0).choice;
      }
    }
    words.clear();
  }
}

void DenseTagger::fill(Span<Analysis> words, int first_position, Gaps gaps) {
  const int* full = &full_[first_position];
  int* whole = &whole_[first_position];
  uint8_t* wants_lemma = &in_doubt_[first_position];  // No layer is left to read the doubts.
  for (size_t at = 0; at < words.size(); ++at) {
    const bool untagged = inventory_.lacks_coarse_tag(words[at]);
    wants_lemma[at] = words[at].lemma.empty() && (gaps.lemma || untagged);
    whole[at] = untagged && is_blank(words[at]) ? full[at] : -1;
  }
  if (gaps.any_tag()) fill_tags(inventory_, gaps, words, full);
  if (model_.lemmas.empty()) return;
  const auto code = [&](size_t at) -> const TagCode& {
    return whole[at] >= 0 ? inventory_.tags()[whole[at]].code : given_.code(words[at]);
  };
  uint64_t* keys = room_for(lemma_keys_, words.size());
  for (size_t at = 0; at < words.size(); ++at) {
    if (wants_lemma[at]) keys[at] = lemmatizer_.prefetch(words[at].form, code(at));
  }
  for (size_t at = 0; at < words.size(); ++at) {
    if (wants_lemma[at]) words[at].lemma = lemmatizer_.lemma(words[at].form, code(at), keys[at]);
  }
}

}  // namespace pydfs
