#include "annotate/tokenizer.h"
#include "text/unicode.h"
#include "train/choice_trainer.h"
#include "train/rule_learner.h"
#include "train/tables.h"
#include "train/trainers.h"

namespace pydfs {
namespace {

constexpr size_t kSentencesInParagraph = 12;           // where the treebank marks none
constexpr double kCommon = 0.02, kOccasional = 0.001;  // shares of the tokens

// Text, with the break that follows each of its bytes.
struct Paragraph {
  std::string text;
  std::vector<Break> breaks;
  size_t words = 0;
};

bool in_unspaced_script(std::string_view token) {
  size_t at = 0;
  const uint32_t code = next_char(token, at).lower;
  const bool thai_to_khmer = (code >= 0xE00 && code < 0x10A0) || (code >= 0x1780 && code < 0x1800);
  return thai_to_khmer || (code >= 0x2E80 && code < 0xA000) || (code >= 0xFF00 && code < 0xFFA0);
}

// For a treebank that records no spacing: whether writers would put a space here.
bool usually_spaced(std::string_view token, std::string_view next) {
  const auto is_one_of = [](std::string_view text, std::string_view signs) {
    return text.find_first_not_of(signs) == text.npos;
  };
  return !is_one_of(token, "([") && !is_one_of(next, ".,;:!?)]%") && !in_unspaced_script(token) &&
         !in_unspaced_script(next);
}

// Without recorded spacing, each paragraph comes twice: plainly spaced, and as usually written.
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
      }
      // `# text` does not tell what follows a sentence; a script without spaces may have none.
      space &= 2 * spaces > tokens || sentence % 2 == 0;
      paragraph.words += version == 0 ? corpus.ids(sentence).size() : 0;
    }
  }
  return paragraphs;
}

std::vector<uint8_t> find_style(const std::vector<Paragraph>& paragraphs) {
  double tokens = 0, between_letters = 0, between_caseless = 0, with_spaces = 0;
  for (const auto& [text, breaks, words] : paragraphs) {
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
  const Splits splits = between_letters > kCommon * tokens        ? Splits::kAllLetters
                        : between_caseless > kOccasional * tokens ? Splits::kCaselessLetters
                                                                  : Splits::kNoLetters;
  return {static_cast<uint8_t>(splits), with_spaces > kOccasional * tokens};
}

// Words that have a full stop in their token more often than not.
std::vector<int32_t> find_abbreviations(const Sample& sample) {
  std::map<uint32_t, int> leads;
  for (const int32_t sentence : sample.sentences()) {
    for (const Corpus::Surface::Token& token : sample.corpus().surface(sentence).tokens) {
      const std::string_view form = sample.corpus().forms()[token.form];
      const bool dotted = ends_with(form, ".");
      size_t second = 0;
      if (form.empty() || next_char(form, second).kind > CharClass::kCaseless ||
          second + dotted == form.size())
        continue;
      WordCode code;
      encode_form(form.substr(0, form.size() - dotted), code.atoms);
      leads[TokenizerModel::abbreviation_key(code.atoms)] += dotted ? 1 : -1;
    }
  }
  std::map<uint32_t, int32_t> found;
  for (const auto& [key, lead] : leads) {
    if (lead > 0) found[key] = 0;
  }
  return HashTable::build(found);
}

void learn_multiwords(const Sample& sample, Archive& archive) {
  const Corpus& corpus = sample.corpus();
  std::map<std::pair<int, std::string>, size_t> counts;
  for (const int32_t sentence : sample.sentences()) {
    for (const Corpus::Surface::Token& token : corpus.surface(sentence).tokens) {
      std::string words;
      for (const Corpus::Ids& word : corpus.ids(sentence).slice(token.first_word, token.words)) {
        words.append(words.empty() ? "" : "\t").append(corpus.forms()[word.form]);
      }
      ++counts[{token.form, words}];
    }
  }
  RuleLearner rules(true);
  for (const auto& [token, count] : counts) {
    const std::string form = to_lower(corpus.forms()[token.first]);
    WordCode code;
    encode_form(form, code.atoms);
    rules.add(multiword_keys(code), form, to_lower(token.second), count);
  }
  rules.store("multiwords", archive);
}

}  // namespace

Archive train_tokenizer(const Archive& classes, const Sample& sample, std::string_view templates,
                        const Schedule& schedule) {
  const std::vector<Paragraph> paragraphs = write_paragraphs(sample);
  Archive archive = classes;
  archive.put("tokenizer.style", find_style(paragraphs));
  archive.put("tokenizer.abbreviations", find_abbreviations(sample));
  learn_multiwords(sample, archive);
  add_tables(templates, kBoundaryGroup, kClassesPerVector, archive, [&](auto& counters) {
    // Segments are not words, but have about as many features.
    show_words(sample, WordClasses(classes), counters);
  });

  TokenizerModel model(archive);
  Learners learners(model.groups, kBoundaryGroup, ChoiceTrainer::kRate);
  Tokenizer tokenizer(model);
  const Paragraph* paragraph = nullptr;
  ChoiceTrainer trainer(learners, [&](int word) {
    return Tokenizer::class_of(paragraph->breaks[tokenizer.segment(word).end - 1]);
  });
  tokenizer.chooser().set_observer(&trainer);
  std::vector<Token> tokens;
  archive.update(learners.run(paragraphs.size(), schedule, ChoiceTrainer::kDropout,
                              [&](size_t number, Random&) {
                                paragraph = &paragraphs[number];
                                tokenizer.tokenize(paragraph->text, tokens, ChoiceTrainer::kMargin);
                                return paragraph->words;
                              }));
  return archive;
}

}  // namespace pydfs
