#include "train/text/contraction_examples.h"

#include <algorithm>

#include "morphology/edit_rules.h"

namespace pydfs {
namespace {

constexpr size_t kContextTokens = 3;      // on each side
constexpr size_t kMaxCollected = 50'000;  // of each reading
constexpr double kMaxExamples = 8000;     // of each contraction
constexpr double kMinReadingShare = 0.1;

// The tokens from `first` up to `end`, in their context, with the contraction in their place.
Paragraph substitute(std::string_view text, Span<const Token> tokens, size_t first, size_t end,
                     const std::string& contraction, bool one_word) {
  size_t from = first, to = end;
  while (from > 0 && first - from < kContextTokens && tokens[from - 1].after != Break::kParagraph)
    --from;
  while (to < tokens.size() && to - end < kContextTokens &&
         tokens[to - 1].after != Break::kParagraph)
    ++to;
  Paragraph paragraph;
  paragraph.teaches = Paragraph::kOneContraction;
  paragraph.text = text.substr(tokens[from].start, tokens[first].start - tokens[from].start);
  const auto start = static_cast<uint32_t>(paragraph.text.size());
  paragraph.text += contraction;
  paragraph.tokens.push_back(
      {start, static_cast<uint32_t>(paragraph.text.size()), Break::kToken, true, one_word});
  paragraph.text += text.substr(tokens[end - 1].end, tokens[to - 1].end - tokens[end - 1].end);
  return paragraph;
}

}  // namespace

ContractionExamples::ContractionExamples(const TokenizerRules& rules) {
  for (const auto& [contraction, readings] : rules.ambiguous) {
    for (const bool one_word : {true, false}) {
      for (const std::string& phrase : one_word ? readings.first : readings.second) {
        const std::vector<std::string_view> tokens = split(phrase, " ");
        if (!tokens.empty())
          stand_ins_.push_back({{tokens.begin(), tokens.end()}, contraction, one_word});
      }
    }
  }
}

void ContractionExamples::add_raw_text(std::string_view text, Span<const Token> tokens) {
  if (stand_ins_.empty()) return;
  const auto form = [&](size_t at) {
    return text.substr(tokens[at].start, tokens[at].end - tokens[at].start);
  };
  for (size_t first = 0; first < tokens.size(); ++first) {
    const std::string lower = to_lower(form(first));
    for (const auto& [wanted, contraction, one_word] : stand_ins_) {
      const size_t end = first + wanted.size();
      bool matches = lower == wanted[0] && end <= tokens.size();
      for (size_t at = first + 1; matches && at < end; ++at)
        matches = form(at) == wanted[at - first];
      // The contraction must not touch another word, as it would after an elision.
      if (!matches || (first > 0 && !tokens[first - 1].space_after &&
                       ends_with(to_lower(form(first - 1)), "'")))
        continue;
      std::vector<Paragraph>& found = examples_[contraction][one_word];
      const std::string spelling = lower == form(first) ? contraction : capitalised(contraction);
      if (found.size() < kMaxCollected)
        found.push_back(substitute(text, tokens, first, end, spelling, one_word));
    }
  }
}

std::vector<Paragraph> ContractionExamples::paragraphs(
    const std::vector<Paragraph>& treebank) const {
  if (examples_.empty()) return {};
  std::map<std::string, std::array<double, 2>> gold;
  for (const Paragraph& paragraph : treebank) {
    for (const Token& token : paragraph.tokens) {
      const std::string form =
          to_lower(paragraph.text.substr(token.start, token.end - token.start));
      if (examples_.count(form)) ++gold[form][token.one_word];
    }
  }
  std::vector<Paragraph> chosen;
  for (const auto& [contraction, readings] : examples_) {
    const auto [several, one] = gold[contraction];
    const double one_word =
        std::clamp((one + 2) / (several + one + 4), kMinReadingShare, 1 - kMinReadingShare);
    const double shares[] = {1 - one_word, one_word};
    const double total =
        std::min({kMaxExamples, readings[0].size() / shares[0], readings[1].size() / shares[1]});
    for (const int reading : {0, 1}) {
      const auto count = static_cast<size_t>(total * shares[reading]);
      for (size_t at = 0; at < count; ++at)
        chosen.push_back(readings[reading][at * readings[reading].size() / count]);
    }
  }
  return chosen;
}

}  // namespace pydfs
