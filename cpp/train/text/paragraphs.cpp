#include "train/text/paragraphs.h"

#include <map>

#include "morphology/edit_rules.h"
#include "text/unicode.h"
#include "tokenize/segment_category.h"

namespace pydfs {
namespace {

constexpr size_t kSentencesInParagraph = 12;  // where the treebank marks none
constexpr size_t kMaxPhraseTokens = 4;
constexpr double kCommon = 0.02, kLearnable = 0.01, kOccasional = 0.001;  // shares of the tokens

bool in_unspaced_script(std::string_view token) {
  size_t at = 0;
  return is_in_unspaced_script(next_char(token, at).lower);
}

// Thai has no full stop. A space is all that marks the end of a sentence.
bool ends_in_thai_letter(std::string_view token) {
  if (token.empty()) return false;
  size_t last = previous_char(token, token.size());
  const uint32_t letter = next_char(token, last).lower;
  return letter >= 0x0E00 && letter < 0x0E80;
}

// For a treebank that records no spacing: whether writers would put a space here.
bool usually_spaced(std::string_view token, std::string_view next) {
  const auto is_one_of = [](std::string_view text, std::string_view punctuation) {
    return text.find_first_not_of(punctuation) == text.npos;
  };
  return !is_one_of(token, "([") && !is_one_of(next, ".,;:!?)]%") && !in_unspaced_script(token) &&
         !in_unspaced_script(next);
}

bool splits_initials(const std::vector<Paragraph>& paragraphs) {
  int lead = 0;
  std::vector<Segment> segments;
  for (const Paragraph& paragraph : paragraphs) {
    find_segments(paragraph.text, LetterSplits::kNoLetters, segments);
    for (const Segment& segment : segments) {
      if (segment.kind != Segment::kInitials) continue;
      const size_t stop = paragraph.text.find('.', segment.start);
      lead += paragraph.breaks[stop] == Break::kNone ? -1 : 1;
    }
  }
  return lead > 2;
}

// The tokens with spaces that the treebank keeps whole at least half the time.
std::string list_phrases(const std::vector<Paragraph>& paragraphs) {
  std::map<std::string, int> leads;
  const auto text_of = [](const Paragraph& paragraph, size_t first, size_t last) {
    const uint32_t start = paragraph.tokens[first].start;
    return std::string_view(paragraph.text).substr(start, paragraph.tokens[last].end - start);
  };
  for (const Paragraph& paragraph : paragraphs) {
    for (size_t at = 0; at < paragraph.tokens.size(); ++at) {
      const std::string_view form = text_of(paragraph, at, at);
      size_t second = 0;
      if (form.find(' ') != form.npos &&
          category_of(next_char(form, second)) < SegmentCategory::kDigits)
        ++leads[to_lower(form)];
    }
  }
  if (leads.empty()) return {};
  for (const Paragraph& paragraph : paragraphs) {
    for (size_t first = 0; first < paragraph.tokens.size(); ++first) {
      for (size_t last = first + 1;
           last < std::min(first + kMaxPhraseTokens, paragraph.tokens.size()); ++last) {
        const auto found = leads.find(to_lower(text_of(paragraph, first, last)));
        if (found != leads.end()) --found->second;
      }
    }
  }
  std::string lines;
  for (const auto& [phrase, lead] : leads) lines += lead >= 0 ? phrase + '\n' : "";
  return lines;
}

}  // namespace

std::vector<Paragraph> write_paragraphs(const Sample& sample) {
  const Corpus& corpus = sample.corpus();
  size_t joined = 0, marked = 0, tokens = 0, spaces = 0, spaced_ends = 0;
  for (const int32_t sentence : sample.sentences()) {
    const auto& own = corpus.surface(sentence).tokens;
    size_t own_spaces = 0;
    for (const auto& token : own) own_spaces += token.space_after;
    const bool ends_in_space = !own.empty() && own.back().space_after;
    tokens += own.size(), spaces += own_spaces, spaced_ends += ends_in_space;
    joined += own_spaces - ends_in_space + 1 < own.size();
    marked += corpus.surface(sentence).opens_paragraph;
  }
  // A `# text` with a space after every token is no record of how the text was written.
  const bool recorded = 10 * joined > sample.sentences().size();
  // If each sentence were a paragraph, no sentence would be seen to end inside one.
  const bool has_paragraphs = marked > 1 && 10 * marked < 9 * sample.sentences().size();
  const size_t longest = has_paragraphs ? 8 * kSentencesInParagraph : kSentencesInParagraph;
  std::vector<Paragraph> paragraphs;
  for (int version = 0; version < (recorded ? 1 : 2); ++version) {
    size_t sentences = longest;
    std::string_view previous;
    bool space = false;
    for (const int32_t sentence : sample.sentences()) {
      const Corpus::Surface& surface = corpus.surface(sentence);
      if ((has_paragraphs && surface.opens_paragraph) || ++sentences >= longest)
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
      // Some treebanks put SpaceAfter=No at the end of every sentence, which tells nothing either.
      space |= spaced_ends == 0;
      space &= 2 * spaces > tokens || sentence % 2 == 0 || ends_in_thai_letter(previous);
      paragraph.words += version == 0 ? corpus.ids(sentence).size() : 0;
    }
  }
  return paragraphs;
}

Paragraph read_segmented_line(std::string_view line) {
  Paragraph paragraph;
  paragraph.teaches = Paragraph::kBreaksBetweenLetters;
  std::string_view previous;
  for (const std::string_view word : split(line, " \t\r")) {
    if (!previous.empty()) {
      const bool is_wide_gap = word.data() > previous.data() + previous.size() + 1;
      if (is_wide_gap || usually_spaced(previous, word)) {
        paragraph.text += ' ';
        paragraph.tokens.back().space_after = true;
      }
    }
    paragraph.text += previous = word;
    const auto end = static_cast<uint32_t>(paragraph.text.size());
    size_t second = 0;
    const bool is_last =
        category_of(next_char(word, second)) == SegmentCategory::kUnambiguousTerminator;
    paragraph.breaks.resize(end, Break::kNone);
    paragraph.breaks.back() = is_last ? Break::kSentence : Break::kToken;
    paragraph.tokens.push_back(
        {static_cast<uint32_t>(end - word.size()), end, paragraph.breaks.back(), false, true});
  }
  paragraph.words = paragraph.tokens.size();
  return paragraph;
}

WritingStyle find_style(const std::vector<Paragraph>& paragraphs) {
  double tokens = 0, between_letters = 0, between_caseless = 0, with_spaces = 0;
  for (const auto& [text, all_tokens, breaks, words, teaches] : paragraphs) {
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
  const bool spaces_in_tokens = with_spaces > kLearnable * tokens;
  return {splits, spaces_in_tokens, splits_initials(paragraphs),
          spaces_in_tokens ? "" : list_phrases(paragraphs)};
}

}  // namespace pydfs
