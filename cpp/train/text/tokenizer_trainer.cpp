#include "text/unicode.h"
#include "tokenize/tokenizer.h"
#include "train/common/classifier_trainer.h"
#include "train/common/tables.h"
#include "train/text/rule_learner.h"
#include "train/text/text_trainers.h"

namespace pydfs {
namespace {

// The classifier finds hardly any of the exceptions that are rarer than this.
constexpr double kRareException = 0.003;
constexpr size_t kGoldCopies = 2;                              // among model-labelled text
constexpr size_t kUsesOfEachReading = 5, kRarestReading = 25;  // one in so many

Breaks break_after(const Paragraph& paragraph, uint32_t end) {
  const Break found = paragraph.breaks[end - 1];
  return found == Break::kNone ? kNoBreak : found == Break::kToken ? kTokenBreak : kSentenceBreak;
}

std::vector<uint8_t> find_plain_breaks(const std::vector<Paragraph>& paragraphs,
                                       LetterSplits splits) {
  std::vector<std::array<double, 3>> counts(TokenizerModel::kPlainPlaces);
  std::vector<Segment> segments;
  for (const Paragraph& paragraph : paragraphs) {
    find_segments(paragraph.text, splits, segments);
    for (size_t at = 0; at + 1 < segments.size(); ++at) {
      if (segments[at].gap > Gap::kOneSpace) continue;
      ++counts[TokenizerModel::plain_place(segments[at], segments[at + 1].category)]
              [break_after(paragraph, segments[at].end) / 2];
    }
  }
  std::vector<uint8_t> plain;
  for (const auto& seen : counts) {
    const double all = seen[0] + seen[1] + seen[2];
    const auto commonest = std::max_element(seen.begin(), seen.end());
    plain.push_back(all - *commonest + 0.5 <= kRareException * all ? 1 << (commonest - seen.begin())
                                                                   : kAnyBreak);
  }
  return plain;
}

// Returns a bit for each convention that the treebank breaks more often than it keeps.
int32_t find_ignored_conventions(const Archive& archive, const std::vector<Paragraph>& paragraphs) {
  const TokenizerModel model(archive);
  Tokenizer tokenizer(model);
  std::vector<RuleDecision> decisions;
  tokenizer.record_decisions(&decisions);
  std::vector<Token> tokens;
  std::array<int, kAlways + 1> kept{}, broken{};
  for (const Paragraph& paragraph : paragraphs) {
    decisions.clear();
    tokenizer.tokenize(paragraph.text, tokens, {}, 0);
    for (const auto& [convention, end, allowed] : decisions) {
      ++(allowed & break_after(paragraph, end) ? kept : broken)[convention];
    }
  }
  int32_t ignored = 0;
  for (int convention = 0; convention < kConventions; ++convention)
    ignored |= (broken[convention] > kept[convention] + 2) << convention;
  return ignored;
}

void learn_multiwords(const Sample& sample, Archive& archive) {
  const Corpus& corpus = sample.corpus();
  std::map<std::string, std::map<std::string, size_t>> readings;
  for (const int32_t sentence : sample.sentences()) {
    for (const Corpus::Surface::Token& token : corpus.surface(sentence).tokens) {
      std::string words;
      for (const Corpus::Ids& word : corpus.ids(sentence).slice(token.first_word, token.words)) {
        words.append(words.empty() ? "" : "\t").append(corpus.forms()[word.form]);
      }
      ++readings[to_lower(corpus.forms()[token.form])][to_lower(words)];
    }
  }
  RuleLearner rules;
  std::string ambiguous;
  for (auto& [form, counts] : readings) {
    size_t all = 0;
    for (const auto& reading : counts) all += reading.second;
    const size_t whole = counts.count(form) ? counts[form] : 0,
                 rarer = std::min(whole, all - whole);
    if (rarer >= kUsesOfEachReading && rarer * kRarestReading >= all) {
      ambiguous += form + '\n';
      counts.erase(form);
    }
    WordCode code;
    encode_form(form, code.atoms);
    for (const auto& [words, count] : counts) rules.add(multiword_keys(code), form, words, count);
  }
  rules.store("multiwords", archive);
  archive.put("multiwords.doubtful", std::move(ambiguous));
}

size_t right_class(const Paragraph& paragraph, const Segment& segment, Breaks allowed) {
  const Breaks right = break_after(paragraph, segment.end);
  if (allowed != 0) return right & allowed ? right / 2 : kMaxClasses;
  const auto token = std::partition_point(paragraph.tokens.begin(), paragraph.tokens.end(),
                                          [&](const Token& one) { return one.end < segment.end; });
  return token->one_word ? Tokenizer::kOneWord : Tokenizer::kSeveralWords;
}

}  // namespace

Archive train_tokenizer(const WordCounts& counts, const Sample& sample, std::string_view templates,
                        const Schedule& schedule) {
  const std::vector<Paragraph>& paragraphs = counts.paragraphs();
  const WritingStyle style = counts.style();
  Archive archive;
  archive.put(Vocabulary::kArray, counts.vocabulary(true));
  archive.put("tokenizer.style",
              std::vector<uint8_t>{static_cast<uint8_t>(style.splits), style.spaces_in_tokens});
  archive.put("tokenizer.abbreviations", counts.abbreviations());
  archive.put("tokenizer.plain", find_plain_breaks(paragraphs, style.splits));
  archive.put("tokenizer.ignored", std::vector<int32_t>{0});
  learn_multiwords(sample, archive);
  add_tables(templates, kBoundaryGroup, kClassesPerVector, archive, [&](auto& counters) {
    // Segments are not words, but have about as many features.
    Archive none;
    none.put("classes", HashTable::build({}));
    show_words(sample, WordClasses(none), counters);
  });
  archive.put("tokenizer.ignored",
              std::vector<int32_t>{find_ignored_conventions(archive, paragraphs)});

  TokenizerModel model(archive);
  Learners learners(model.groups, kBoundaryGroup, ClassifierTrainer::kRate);
  Tokenizer tokenizer(model);
  const std::vector<Paragraph>& labelled = counts.labelled_paragraphs();
  const size_t gold = paragraphs.size() * (labelled.empty() ? 1 : kGoldCopies);
  const auto example = [&](size_t number) -> const Paragraph& {
    return number < gold ? paragraphs[number % paragraphs.size()] : labelled[number - gold];
  };
  size_t current = 0;
  ClassifierTrainer trainer(learners, [&](int word) {
    const Tokenizer::Candidate& candidate = tokenizer.candidate(word);
    const size_t right =
        right_class(example(current), tokenizer.segment(candidate), candidate.allowed);
    // A teacher knows better only where words end.
    return current >= gold && right == kSentenceBreak / 2 ? kMaxClasses : right;
  });
  tokenizer.classifier().set_observer(&trainer);
  std::vector<Token> tokens;
  const auto learn = [&](size_t number, Random&) {
    tokenizer.tokenize(example(current = number).text, tokens, {}, ClassifierTrainer::kMargin);
    return number < paragraphs.size() ? paragraphs[number].words : 0;
  };
  archive.update(
      learners.run(gold + labelled.size(), schedule, ClassifierTrainer::kDropout, learn));
  archive.put(Vocabulary::kArray, counts.vocabulary(false));
  return archive;
}

}  // namespace pydfs
