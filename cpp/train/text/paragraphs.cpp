#include "train/text/paragraphs.h"

#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr size_t kSentencesInParagraph = 12;           // where the treebank marks none
constexpr double kCommon = 0.02, kOccasional = 0.001;  // shares of the tokens

bool in_unspaced_script(std::string_view token) {
  size_t at = 0;
  const uint32_t code = next_char(token, at).lower;
  const bool thai_to_khmer = (code >= 0xE00 && code < 0x10A0) || (code >= 0x1780 && code < 0x1800);
  return thai_to_khmer || (code >= 0x2E80 && code < 0xA000) || (code >= 0xFF00 && code < 0xFFA0);
}

// For a treebank that records no spacing: whether writers would put a space here.
bool usually_spaced(std::string_view token, std::string_view next) {
  const auto is_one_of = [](std::string_view text, std::string_view punctuation) {
    return text.find_first_not_of(punctuation) == text.npos;
  };
  return !is_one_of(token, "([") && !is_one_of(next, ".,;:!?)]%") && !in_unspaced_script(token) &&
         !in_unspaced_script(next);
}

}  // namespace

std::vector<Paragraph> write_paragraphs(const Sample& sample) {
  const Corpus& corpus = sample.corpus();
  size_t spaced = 0, marked = 0, tokens = 0, spaces = 0;
  for (const int32_t sentence : sample.sentences()) {
    spaced += corpus.surface(sentence).has_spacing;
    tokens += corpus.surface(sentence).tokens.size();
    for (const auto& token : corpus.surface(sentence).tokens) spaces += token.space_after;
    marked += corpus.surface(sentence).opens_paragraph;
  }
  const bool recorded = 10 * spaced > sample.sentences().size();
  const size_t longest = marked > 1 ? 8 * kSentencesInParagraph : kSentencesInParagraph;
  std::vector<Paragraph> paragraphs;
  for (int version = 0; version < (recorded ? 1 : 2); ++version) {
    size_t sentences = longest;
    std::string_view previous;
    bool space = false;
    for (const int32_t sentence : sample.sentences()) {
      const Corpus::Surface& surface = corpus.surface(sentence);
      if (surface.opens_paragraph || ++sentences >= longest)
        paragraphs.emplace_back(), sentences = 0;
      Paragraph& paragraph = paragraphs.back();
      for (const Corpus::Surface::Token& token : surface.tokens) {
        const std::string& form = corpus.forms()[token.form];
        if (form.empty()) continue;
        if (!paragraph.text.empty() && space && (version == 0 || usually_spaced(previous, form)))
          paragraph.text += ' ';
        paragraph.text += previous = form;
        paragraph.breaks.resize(paragraph.text.size(), Break::kNone);
        paragraph.breaks.back() =
            &token == &surface.tokens.back() ? Break::kSentence : Break::kToken;
        space = token.space_after;
        const auto end = static_cast<uint32_t>(paragraph.text.size());
        paragraph.tokens.push_back({static_cast<uint32_t>(end - form.size()), end,
                                    paragraph.breaks.back(), space, token.words == 1});
      }
      // `# text` does not tell what follows a sentence; a script without spaces may have none.
      space &= 2 * spaces > tokens || sentence % 2 == 0;
      paragraph.words += version == 0 ? corpus.ids(sentence).size() : 0;
    }
  }
  return paragraphs;
}

WritingStyle find_style(const std::vector<Paragraph>& paragraphs) {
  double tokens = 0, between_letters = 0, between_caseless = 0, with_spaces = 0;
  for (const auto& [text, all_tokens, breaks, words] : paragraphs) {
    CharClass before = CharClass::kSpace;
    for (size_t at = 0, next = 0; at < text.size(); at = next) {
      const CharClass kind = next_char(text, next).kind;
      const bool broken = at > 0 && breaks[at - 1] != Break::kNone;
      tokens += broken;
      between_letters += broken && before == CharClass::kLower && kind == CharClass::kLower;
      between_caseless += broken && before == CharClass::kCaseless && kind == before;
      with_spaces += !broken && text[at] == ' ';
      if (kind != CharClass::kMark) before = kind;
    }
  }
  const LetterSplits splits = between_letters > kCommon * tokens ? LetterSplits::kAllLetters
                              : between_caseless > kOccasional * tokens
                                  ? LetterSplits::kCaselessLetters
                                  : LetterSplits::kNoLetters;
  return {splits, with_spaces > kOccasional * tokens};
}

}  // namespace pydfs
