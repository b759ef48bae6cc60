#include "morphology/compound_marker.h"

#include <algorithm>

namespace pydfs {
namespace {

constexpr size_t kMaxMarkedBytes = 80;

uint32_t noun_atom() {
  static const uint32_t atom = hash_text("NOUN");
  return atom;
}

// The lemma of a first part, which may end in a hyphen, or in a plural's ending that links it.
std::string head_lemma(const Dictionary& dictionary, std::string_view head) {
  if (ends_with(head, "-")) return std::string(head.substr(0, head.size() - 1));
  LemmaCandidates found;
  dictionary.find(head, noun_atom(), found);
  const std::string_view unlinked = head.substr(0, previous_char(head, head.size()));
  if (found.size == 0 && ends_with(head, "s")) dictionary.find(unlinked, noun_atom(), found);
  const auto is_rarer = [](const auto& a, const auto& b) { return a.weight < b.weight; };
  return found.size == 0 ? std::string(head)
                         : std::max_element(found.begin(), found.end(), is_rarer)->lemma;
}

}  // namespace

std::vector<CompoundMarker::Boundary> CompoundMarker::boundaries(const LemmaGuesser& guesser,
                                                                 std::string_view lemma,
                                                                 uint32_t upos) {
  std::vector<Boundary> found;
  const Dictionary& dictionary = *guesser.dictionary();
  const uint32_t kind = Dictionary::word_class(upos);
  if (lemma.size() > kMaxMarkedBytes || dictionary.cost_of_absence(kind) == 0) return found;
  const auto letters = static_cast<uint32_t>(count_chars(lemma));
  const auto rank = [](int weight) { return static_cast<uint32_t>(std::min((weight + 2) / 3, 4)); };
  const uint32_t whole = rank(dictionary.weight(lemma, kind));
  size_t start = 0;
  for (uint32_t count = 1; count + 3 <= letters; ++count) {
    const bool hyphen = next_char(lemma, start).lower == '-';
    const std::string_view head = lemma.substr(0, start), tail = lemma.substr(start);
    const uint32_t tail_rank = rank(dictionary.weight(tail, kind));
    if (count < 2 || (tail_rank == 0 && !hyphen)) continue;
    const auto frequency = [&](std::string_view word) {
      return guesser.words()[form_atom(word)][WordFacts::kFrequency];
    };
    const std::string stem = head_lemma(dictionary, head);
    const uint32_t head_rank = rank(dictionary.weight(stem, noun_atom()));
    const uint32_t head_size = std::min(count, 7u), tail_size = std::min(letters - count, 7u);
    const size_t head_end = previous_char(head, previous_char(head, head.size()));
    Boundary boundary{
        start,
        {hash_text(head), hash_text(tail), hash_text(head.substr(head_end)),
         head_rank << 8 | head_size, tail_rank << 8 | tail_size, frequency(head) << 8 | head_size,
         whole << 8 | hyphen, (head_rank << 8 | tail_rank) << 8 | (stem == head),
         uint32_t{tail.find('-') != tail.npos},
         (head_size << 8 | tail_size) << 8 | (frequency(stem) > 0),
         frequency(tail) << 8 | tail_size}};
    for (uint32_t at = 0; at < boundary.features.size(); ++at)
      boundary.features[at] = hash_pair(boundary.features[at], kind + at);
    found.push_back(boundary);
  }
  return found;
}

CompoundMarker::CompoundMarker(const Archive& archive)
    : exceptions_(archive, "compounds"), weights_(archive, "compounds.weights") {
  check_model(archive.has_section("dictionary") &&
                  archive.text("compounds.edits").find('\t') == std::string_view::npos,
              "its compounds cannot be read");
}

std::string CompoundMarker::mark(const LemmaGuesser& guesser, std::string_view lemma,
                                 uint32_t upos) const {
  std::string marked;
  if (exceptions_.apply(exception_keys(lemma, upos), lemma, marked)) return marked;
  size_t start = 0;
  int best = 0;
  for (const Boundary& boundary : boundaries(guesser, lemma, upos)) {
    int score = 0;
    for (const uint32_t feature : boundary.features) {
      if (const int weight = static_cast<int>(weights_.find(feature)))
        score += weight - kZeroWeight;
    }
    if (score > best) best = score, start = boundary.start;
  }
  if (start == 0) return std::string(lemma);
  // A verb's first part is a particle, which has no other lemma.
  const std::string_view head = lemma.substr(0, start);
  marked = Dictionary::is_verb(upos) && !ends_with(head, "-")
               ? std::string(head)
               : head_lemma(*guesser.dictionary(), head);
  if (marked.size() <= start) marked = mark(guesser, marked, noun_atom());
  return marked.append(1, kMark).append(lemma.substr(start));
}

}  // namespace pydfs
