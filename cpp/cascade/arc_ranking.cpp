// Finds each open word's best arc, and drops those that are far behind it.
#include <limits>
#include <utility>

#include "cascade/arcs.h"

#ifdef PYDFS_X86
#include <immintrin.h>
#endif

namespace pydfs {
namespace {

constexpr int32_t kWidestMargin = 1 << 29;  // beyond any difference of scores

}  // namespace

// Every loop is over all the arcs or all the words: one over a word's few would be mispredicted.
inline void Arcs::rank_in_sweeps(int32_t margin) {
  const Span<const Part> arcs = open();
  const int32_t* scores = scores_;
  WordArcs* words = words_.data();
  int16_t* leads = leads_.data();

  // A key orders by word, then score, so the running maxima need no reset between words.
  constexpr uint32_t kSign = 1u << 31;
  const auto score_of = [](uint64_t key) { return int32_t(uint32_t(key >> 16) ^ kSign); };
  uint64_t first = 0, second = 0;
  for (size_t place = 0; place < arcs.size(); ++place) {
    const Part arc = arcs[place];
    const uint64_t key = uint64_t(arc.modifier()) << 48 |
                         uint64_t{uint32_t(scores[place]) ^ kSign} << 16 | (arc.number() ^ 0xFFFF);
    second = std::max(second, std::min(first, key));
    first = std::max(first, key);
    words[arc.modifier()].first_key = first, words[arc.modifier()].second_key = second;
  }
  for (const int number : open_words()) {
    WordArcs& word = words[number];
    word.top = score_of(word.first_key);
    const int32_t floor = word.top - margin;
    word.floor = floor + ((2 * kWidestMargin - floor) & mask_if(score_of(word.second_key) < floor));
  }

  Part* kept_arcs = room_for(own_.parts, arcs.size());
  int32_t* kept_scores = room_for(own_.scores, arcs.size());
  int kept = 0;
  for (size_t place = 0; place < arcs.size(); ++place) {
    const Part arc = arcs[place];
    const int32_t score = scores[place];
    WordArcs& word = words[arc.modifier()];
    leads[word.first + arc.number()] = static_cast<int16_t>(std::max(score - word.top, -kMaxLead));
    kept_arcs[kept] = arc, kept_scores[kept] = score;
    word.open.end = kept += score >= word.floor;
  }
  size_t still_open = 0;
  int begin = 0;
  for (const uint16_t number : open_words()) {
    WordArcs& word = words[number];
    set_best(number, word.first + (~word.first_key & 0xFFFF));
    leads[word.best] = int16_t(std::min(word.top - score_of(word.second_key), kMaxLead));
    word.open.begin = std::exchange(begin, word.open.end);
    open_words_[still_open] = number;
    still_open += word.open.size() != 0;
  }
  use_own_list();
  open_count_ = kept;
  open_word_count_ = still_open;
}

#ifdef PYDFS_X86
// A word's candidates fill a vector or two.
PYDFS_AVX512 void Arcs::rank_all_candidates(int32_t margin) {
  using I32x16 = int32_t __attribute__((vector_size(64)));
  const __m512i lowest = _mm512_set1_epi32(std::numeric_limits<int32_t>::min());
  Part* kept_arcs = room_for(own_.parts, open_count_ + kVectorSlack);
  int32_t* kept_scores = room_for(own_.scores, open_count_ + kVectorSlack);
  size_t still_open = 0;
  int kept = 0;
  for (const uint16_t number : open_words()) {
    WordArcs& word = words_[number];
    const int size = word.open.size(), start = kept;
    const int32_t* scores = scores_ + word.open.begin;
    const Part* arcs = open_ + word.open.begin;
    const auto lanes = [=](int at) { return __mmask16((1u << std::clamp(size - at, 0, 16)) - 1); };

    __m512i first = lowest, second = lowest;
    for (int pair = 0; pair < size; pair += 32) {
      for (const int at : {pair, pair + 16}) {
        const __m512i score = _mm512_mask_loadu_epi32(lowest, lanes(at), scores + at);
        second = _mm512_max_epi32(second, _mm512_min_epi32(first, score));
        first = _mm512_max_epi32(first, score);
      }
    }
    const int32_t top = _mm512_reduce_max_epi32(first);
    const __m512i tops = _mm512_set1_epi32(top);
    const unsigned leading = _mm512_cmpeq_epi32_mask(first, tops);
    const int32_t runner_up = _mm512_reduce_max_epi32(
        _mm512_mask_mov_epi32(first, __mmask16(leading & -leading), second));

    int best = size;
    int16_t* leads = &leads_[word.first];
    for (int pair = 0; pair < size; pair += 32) {
      uint32_t is_top = 0;
      for (const int at : {pair, pair + 16}) {
        const __mmask16 present = lanes(at);
        const __m512i score = _mm512_mask_loadu_epi32(lowest, present, scores + at);
        const __m512i lead = _mm512_sub_epi32(score, tops);
        is_top |= uint32_t{_mm512_cmpeq_epi32_mask(score, tops)} << (at - pair);
        _mm256_mask_storeu_epi16(
            leads + at, present,
            _mm512_cvtepi32_epi16(_mm512_max_epi32(lead, _mm512_set1_epi32(-kMaxLead))));
        const __mmask16 close = _mm512_cmpge_epi32_mask(score, __m512i(I32x16(tops) - margin));
        _mm512_storeu_si512(kept_scores + kept, _mm512_maskz_compress_epi32(close, score));
        for (const int half : {0, 8}) {
          const auto chosen = static_cast<__mmask8>(close >> half);
          const __m512i parts = _mm512_maskz_loadu_epi64(chosen, arcs + at + half);
          _mm512_storeu_si512(kept_arcs + kept, _mm512_maskz_compress_epi64(chosen, parts));
          kept += __builtin_popcount(chosen);
        }
      }
      best = std::min<int>(best, pair + _tzcnt_u32(is_top) + (size & mask_if(is_top == 0)));
    }
    set_best(number, word.first + best);
    leads[best] = static_cast<int16_t>(std::min(top - runner_up, kMaxLead));
    kept += mask_if(kept == start + 1);
    word.open = {start, kept};
    open_words_[still_open] = number;
    still_open += kept != start;
  }
  use_own_list();
  open_count_ = kept;
  open_word_count_ = still_open;
}
#endif

void Arcs::rank(int32_t margin) {
  margin = std::min(margin, kWidestMargin);
#ifdef PYDFS_X86
  const bool untouched = open_ != own_.parts.data();
  if (untouched && instructions() >= kAvx512) return rank_all_candidates(margin);
#endif
  vectorised([&] { rank_in_sweeps(margin); });
}

}  // namespace pydfs
