#include "morphology/lemma_guesser.h"

#include <algorithm>
#include <limits>

#include "text/unicode.h"

namespace pydfs {
namespace {

// These bonuses and penalties are in units of cost. They were chosen on the development sets of
// twelve languages.
constexpr int kCoarseTagCost = 20, kKnownLemma = 30, kUnchanged = 18;
constexpr int kByFrequency[] = {0, 14, 20, 24, 26, 26, 26, 26};

}  // namespace

RewriteRule RewriteRule::read(std::string_view line) {
  return {take_until(line, '\t'), take_until(line, '\t'), line};
}

bool RewriteRule::apply(std::string_view form, std::string& out) const {
  if (!starts_with(form, front)) return false;
  form.remove_prefix(front.size());
  std::string_view copied[kMaxLetters];
  size_t end = form.size(), count = 0;
  for (size_t at = strip.size(); at-- > 0;) {
    if (end == 0) return false;
    if (strip[at] == kAnyLetter && count < kMaxLetters) {
      const size_t start = previous_char(form, end);
      copied[count++] = form.substr(start, end - start);
      end = start;
    } else if (form[--end] != strip[at]) {
      return false;
    }
  }
  out.assign(form.data(), end);
  for (const char byte : append) {
    if (byte != kAnyLetter) {
      out += byte;
    } else if (count > 0) {
      out += copied[--count];
    }
  }
  return !out.empty();
}

std::string_view take_morpheme(std::string_view& lemma) {
  const size_t end = lemma.find('+', 1);
  const std::string_view piece = lemma.substr(0, end);
  lemma.remove_prefix(end == lemma.npos ? lemma.size() : end + 1);
  return piece;
}

LemmaGuesser::LemmaGuesser(const Archive& archive)
    : words_(archive),
      endings_(archive, "lemmas.endings"),
      choices_(archive.get<int32_t>("lemmas.choices")) {
  std::string_view lines = archive.text("lemmas.rewritings");
  check_model(find_invalid_utf8(lines) == lines.npos && lines.find('\r') == lines.npos,
              "its lemma rules cannot be read");
  while (!lines.empty()) {
    rewritings_.push_back(RewriteRule::read(take_until(lines, '\n')));
    check_model(rewritings_.back().append.find('\t') == lines.npos, "a lemma has a tab");
  }
  const auto valid = [&](int32_t bits) {
    return Choice::unpack(bits).rewriting < rewritings_.size();
  };
  check_model(!choices_.empty() && Choice::unpack(choices_[choices_.size() - 1]).last &&
                  std::all_of(choices_.begin(), choices_.end(), valid),
              "lemmas.choices has a wrong value");
}

// Returns the index of the choices for the longest ending that has any, or 0 for an unknown tag.
size_t LemmaGuesser::find_choices(uint32_t key, std::string_view form) const {
  size_t found = 0;
  for (size_t end = form.size(), letters = 0;; ++letters) {
    const size_t longer = endings_.find(key);
    if (longer == 0 || longer >= choices_.size()) return found;
    found = longer;
    if (end == 0 || letters == kMaxEndingLength) return found;
    size_t at = end = previous_char(form, end);
    key = longer_key(key, letter(next_char(form, at)));
  }
}

// How much likelier a lemma is for being a word. That the form itself is one says nothing.
int LemmaGuesser::support(std::string_view lemma, bool unchanged, uint32_t lemma_bit) const {
  int total = 0, pieces = 0;
  for (; !lemma.empty(); ++pieces) {
    const WordFacts facts = words_[form_atom(take_morpheme(lemma))];
    total += unchanged ? kUnchanged : kByFrequency[facts[WordFacts::kFrequency]];
    if (facts[WordFacts::kLemmaOf] & lemma_bit) total += kKnownLemma;
  }
  return total / std::max(pieces, 1);
}

void LemmaGuesser::guess(std::string_view form, const TagCode& tag, std::string& lemma) const {
  const size_t exact = find_choices(full_tag_key(tag), form);
  if (const Choice first = Choice::unpack(choices_[exact]);
      exact != 0 && first.last && rewritings_[first.rewriting].apply(form, lemma)) {
    return;
  }
  lemma = form;
  std::string candidate;
  int best = std::numeric_limits<int>::min(), handicap = 0;
  const uint32_t lemma_bit = WordFacts::lemma_bit(tag.upos);
  for (size_t at : {exact, find_choices(coarse_tag_key(tag), form)}) {
    for (bool last = at == 0; !last; ++at) {
      const Choice choice = Choice::unpack(choices_[at]);
      last = choice.last;
      int score = -static_cast<int>(choice.cost) - handicap;
      if (score + kKnownLemma + kByFrequency[WordFacts::kUbiquitous] <= best) break;
      if (!rewritings_[choice.rewriting].apply(form, candidate)) continue;
      score += support(candidate, candidate == form, lemma_bit);
      if (score > best) best = score, lemma.swap(candidate);
    }
    handicap = kCoarseTagCost;
  }
}

}  // namespace pydfs
