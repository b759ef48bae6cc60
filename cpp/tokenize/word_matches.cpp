#include "tokenize/word_matches.h"

#include <algorithm>
#include <limits>

namespace pydfs {
namespace {

// In letters. Words in an alphabet or a syllabary are longer than those in ideographs.
constexpr int kMaxIdeographicLength = 4, kMaxAlphabeticLength = 10, kMaxEncodedLength = 5;

bool is_known(WordFacts facts) {
  return facts[WordFacts::kInTreebank] || facts[WordFacts::kListed];
}

// Roughly the word's surprisal, in nats.
int cost_of(WordFacts facts) {
  constexpr int kByFrequency[] = {16, 15, 14, 13, 11, 10, 8, 6};
  return kByFrequency[facts[WordFacts::kFrequency]] - facts[WordFacts::kInTreebank] +
         (is_known(facts) ? 0 : 4);
}

uint32_t summary(WordFacts facts) {
  return facts[WordFacts::kVariety] << 5 | facts[WordFacts::kFrequency] << 2 |
         facts[WordFacts::kInTreebank] << 1 | facts[WordFacts::kListed];
}

}  // namespace

void WordMatches::find(const SegmentedParagraph& p) {
  const int size = p.size();
  places_.assign(size + 1, {false, 0, 0, 0, 0, 0, 0, 1, std::numeric_limits<int32_t>::max(), 0});
  letters_.clear();
  std::string scratch;
  for (int at = 0; at < size; ++at) {
    if ((places_[at].is_word = p.is_word(at))) {
      if (const uint32_t letter = p.type(at).letter) {
        letters_.push_back(letter);
      } else {
        append_hashed_letters(p.model().normalizer.apply(p.text(at, at), scratch), letters_);
      }
    }
    places_[at + 1].first_letter = static_cast<uint32_t>(letters_.size());
  }
  const Vocabulary& words = p.model().words;
  for (int first = 0; first < size; ++first) {
    Place& start = places_[first];
    const int32_t before = first == 0 ? 0 : places_[first - 1].best_cost;
    // The words from here are all hashed first, so that their misses in the cache overlap.
    uint32_t atoms[kMaxAlphabeticLength];
    int longest = 0;
    FormHash hash;
    for (int last = first;; ++last) {
      for (size_t at = places_[last].first_letter; at < places_[last + 1].first_letter; ++at)
        hash.add(letters_[at]);
      words.prefetch(atoms[longest++] = hash.atom());
      const bool spelt = p.category(first) != SegmentCategory::kIdeograph &&
                         p.category(last + 1) == p.category(first) &&
                         p.category(first) != SegmentCategory::kHiragana;
      if (!places_[last].is_word || !places_[last + 1].is_word || !p.touches(last) ||
          longest >= (spelt ? kMaxAlphabeticLength : kMaxIdeographicLength))
        break;
    }
    for (int last = first, length = 1; length <= longest; ++last, ++length) {
      Place& end = places_[last];
      const WordFacts facts = end.is_word ? words[atoms[length - 1]] : WordFacts{};
      if (length == 2) start.pair = 1 + summary(facts);
      if (length == 3) start.triple = 1 + summary(facts);
      if (length == 1 || is_known(facts) ||
          facts[WordFacts::kFrequency] >= WordFacts::kOccasional) {
        const int32_t cost = before + cost_of(facts);
        if (cost < end.best_cost)
          end.best_cost = cost, end.best_length = static_cast<uint8_t>(length);
      }
      if (length > 1 && is_known(facts)) {
        const auto encoded_length = static_cast<uint8_t>(std::min(length, kMaxEncodedLength));
        start.starting = encoded_length, end.ending = std::max(end.ending, encoded_length);
        for (int at = first; at < last; ++at)
          places_[at].spanning = std::max(places_[at].spanning, encoded_length);
      }
    }
  }
  for (int at = size - 1; at >= 0; at -= places_[at].best_length)
    places_[at].on_best_path = std::min<uint8_t>(places_[at].best_length, 3);
}

WordMatches::Atoms WordMatches::operator[](int at) const {
  const Place& place = places_[at];
  return {small_atom(place.ending << 12 | place.spanning << 8 | places_[at + 1].starting << 4 |
                     place.on_best_path),
          small_atom(place.pair), small_atom(place.triple)};
}

}  // namespace pydfs
