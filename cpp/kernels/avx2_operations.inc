// What vector_kernels.inc needs on 32 bytes, apart from `add_products`.

constexpr int kWords = 16;
using Words = int16_t __attribute__((vector_size(32)));
using Sums = int32_t __attribute__((vector_size(32)));

KERNEL inline Words plus(Words a, Words b) { return Words(_mm256_adds_epi16(__m256i(a), __m256i(b))); }
KERNEL inline Words times(Words a, Words b) { return Words(_mm256_mulhrs_epi16(__m256i(a), __m256i(b))); }
KERNEL inline Words narrowed(Sums low, Sums high) {
  return Words(_mm256_permute4x64_epi64(_mm256_packs_epi32(__m256i(low), __m256i(high)), 0xD8));
}
KERNEL inline Words widened(const uint8_t* bytes) {
  return Words(_mm256_cvtepu8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes))));
}
KERNEL inline __m128i lower(Words words) { return _mm256_castsi256_si128(__m256i(words)); }
KERNEL inline __m128i upper(Words words) { return _mm256_extracti128_si256(__m256i(words), 1); }
KERNEL inline void write_bytes(uint8_t* to, Words words) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm_packus_epi16(lower(words), upper(words)));
}
KERNEL inline Words picked(const int16_t* eight, Words picks) {
  const __m128i table = _mm_loadu_si128(reinterpret_cast<const __m128i*>(eight));
  return Words(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), __m256i(picks)));
}
KERNEL inline int16_t greatest(Words words) {
  const __m128i flipped = _mm_max_epi16(lower(words), upper(words)) ^ _mm_set1_epi16(0x7FFF);
  return int16_t(_mm_cvtsi128_si32(_mm_minpos_epu16(flipped)) ^ 0x7FFF);
}
KERNEL inline uint32_t above(Words a, Words b) {
  return _mm_movemask_epi8(_mm_packs_epi16(lower(a > b), upper(a > b)));
}
KERNEL inline int write_chosen(uint16_t* to, Words places, uint32_t chosen) {
  int count = 0;
  for (; chosen != 0; chosen &= chosen - 1) to[count++] = uint16_t(places[0] + __builtin_ctz(chosen));
  return count;
}
