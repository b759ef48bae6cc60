#include "sparse/candidates.h"

#ifdef PYDFS_X86
#include <immintrin.h>
#endif

namespace pydfs {
namespace {

std::pair<int, int> heads_in_reach(const CandidateSearch& search, int word) {
  const int tag = search.tag_classes[word];
  return {std::max(search.sentence.root + 1, word - search.widest.reach(tag, false)),
          std::min(search.sentence.last(), word + search.widest.reach(tag, true))};
}

void list_plainly(const CandidateSearch& search, int word, CandidateList& list) {
  const uint8_t* classes = search.tag_classes;
  uint16_t* heads = list.heads;
  int count = list.count, unpruned = list.unpruned;
  const auto list_side = [&](int first, int last, bool on_right) {
    const int16_t* longest = search.chosen.longest_arcs(classes[word], on_right);
    const int16_t* widest = search.widest.longest_arcs(classes[word], on_right);
    for (int head = first; head <= last; ++head) {
      const int length = on_right ? head - word : word - head, tag = classes[head];
      heads[count] = static_cast<uint16_t>(head);
      count += length <= longest[tag];
      unpruned += length <= widest[tag];
    }
  };
  const auto [first, last] = heads_in_reach(search, word);
  list_side(first, word - 1, false);
  list_side(word + 1, last, true);
  for (int at = list.count; at < count; ++at) {
    list.arcs[at] = make_part(heads[at], word, at, distance_code(heads[at], word));
  }
  list.count = count, list.unpruned = unpruned;
}

#ifdef PYDFS_X86
using I16x32 = int16_t __attribute__((vector_size(64)));

// Which of 32 heads, with these classes, a dictionary allows.
PYDFS_AVX512 inline __mmask32 short_enough(const LengthDictionary& dictionary, int tag,
                                           __m512i tags, __mmask32 on_right, __m512i length) {
  const __m512i from_left = _mm512_loadu_si512(dictionary.longest_arcs(tag, false));
  const __m512i from_right = _mm512_loadu_si512(dictionary.longest_arcs(tag, true));
  const __m512i longest = _mm512_mask_permutexvar_epi16(_mm512_permutexvar_epi16(tags, from_left),
                                                        on_right, tags, from_right);
  return _mm512_cmple_epi16_mask(length, longest);
}

PYDFS_AVX512 void list_32_at_once(const CandidateSearch& search, int word, CandidateList& list) {
  constexpr I16x32 kLane = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                            16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
  constexpr I16x32 kPart = kLane / 4, kField = kLane % 4;
  const uint8_t* classes = search.tag_classes;
  const int tag = classes[word];
  auto [arcs, heads, count, unpruned] = list;
  const __m512i codes = _mm512_cvtepu8_epi16(
      _mm256_zextsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(kLengthCodes))));
  const auto own = static_cast<int16_t>(word);
  for (auto [first, last] = heads_in_reach(search, word); first <= last; first += 32) {
    const auto head = __m512i(kLane + static_cast<int16_t>(first));
    const auto offset = __m512i(I16x32(head) - own);
    const __m512i length = _mm512_abs_epi16(offset);
    const __mmask32 on_right = _mm512_cmpgt_epi16_mask(offset, __m512i{});
    const __m512i tags =
        _mm512_cvtepu8_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(classes + first)));
    const __mmask32 others =
        _bzhi_u32(_mm512_test_epi16_mask(offset, offset), std::min(last + 1 - first, 32));
    const __mmask32 allowed = others & short_enough(search.chosen, tag, tags, on_right, length);
    unpruned +=
        __builtin_popcount(others & short_enough(search.widest, tag, tags, on_right, length));
    __m512i code = _mm512_permutexvar_epi16(_mm512_min_epi16(length, _mm512_set1_epi16(15)), codes);
    code = _mm512_mask_add_epi16(code, on_right, code, _mm512_set1_epi16(1));

    const __m512i kept_heads = _mm512_maskz_compress_epi16(allowed, head);
    const __m512i kept_codes = _mm512_maskz_compress_epi16(allowed, code);
    _mm512_storeu_si512(heads + count, kept_heads);
    // A part's fields are its head, modifier, number and distance.
    I16x32 sources = kPart + ((kField == 3) & 32);
    I16x32 middle = ((kField == 1) & own) + ((kField == 2) & (kPart + static_cast<int16_t>(count)));
    for (int at = 0; at < 32; at += 8, sources += 8, middle += (kField == 2) & 8) {
      const __m512i ends =
          _mm512_maskz_permutex2var_epi16(0x99999999, kept_heads, __m512i(sources), kept_codes);
      _mm512_storeu_si512(arcs + count + at, ends | __m512i(middle));
    }
    count += __builtin_popcount(allowed);
  }
  list.count = count, list.unpruned = unpruned;
}
#endif

}  // namespace

CandidateLister candidate_lister([[maybe_unused]] Instructions instructions) {
#ifdef PYDFS_X86
  if (instructions >= kAvx512) return list_32_at_once;
#endif
  return list_plainly;
}

}  // namespace pydfs
