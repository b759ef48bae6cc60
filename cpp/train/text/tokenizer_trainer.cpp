#include "text/unicode.h"
#include "tokenize/tokenizer.h"
#include "train/common/classifier_trainer.h"
#include "train/common/tables.h"
#include "train/text/multiword_trainer.h"
#include "train/text/text_trainers.h"

namespace pydfs {
namespace {

// The classifier finds hardly any of the exceptions that are rarer than this.
constexpr double kRareException = 0.003;
constexpr int kPlainEndsPerException = 50, kExtraBitsForLabelledText = 2;
constexpr size_t kGoldCopies = 2;                     // among model-labelled text
constexpr double kMaxLabelledPerGold = 16;            // in the words of one epoch
constexpr uint64_t kScatteringPrime = 2'654'435'761;  // Its multiples visit every paragraph.

Breaks break_after(const Paragraph& paragraph, uint32_t end) {
  const Break found = paragraph.breaks[end - 1];
  return found == Break::kNone ? kNoBreak : found == Break::kToken ? kTokenBreak : kSentenceBreak;
}

std::vector<uint8_t> find_plain_breaks(const std::vector<Paragraph>& paragraphs,
                                       const WritingStyle& style) {
  std::vector<std::array<double, 3>> counts(TokenizerModel::kPlainPlaces);
  std::vector<Segment> segments;
  for (const Paragraph& paragraph : paragraphs) {
    find_segments(paragraph.text, style.splits, segments, !style.splits_initials);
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

bool is_borne_out(int convention, int kept, int broken) {
  switch (convention) {
    case kPlainSentenceEnd:  // The classifier gets nearly all of these right on its own.
      return kept > kPlainEndsPerException * (broken + 1);
    case kJoinedInitials:  // Treebanks differ on these, so they need evidence in their favour.
    case kDigitGroups:
    case kOrdinal:
    case kOrdinalKeepsStop:
      return kept > 2 * broken + 1;
    default:
      return broken <= kept + 2;
  }
}

// Tries every convention on the treebank, and stores which of them the model follows.
void choose_conventions(const std::vector<Paragraph>& paragraphs, bool splits_initials,
                        Archive& archive) {
  const auto store = [&](Conventions followed) {
    if (!splits_initials) followed &= ~bit_of(kSplitInitials);
    const Conventions ignored = ~followed & (bit_of(kFirstOptionalConvention) - 1);
    archive.put("tokenizer.ignored", std::vector<int32_t>{static_cast<int32_t>(ignored)});
    archive.put("tokenizer.adopted",
                std::vector<int32_t>{static_cast<int32_t>(followed >> kFirstOptionalConvention)});
  };
  store(bit_of(kConventions) - 1);
  std::array<int, kAlways + 1> kept{}, broken{};
  {
    const TokenizerModel model(archive);
    Tokenizer tokenizer(model);
    std::vector<RuleDecision> decisions;
    tokenizer.record_decisions(&decisions);
    std::vector<Token> tokens;
    for (const Paragraph& paragraph : paragraphs) {
      decisions.clear();
      tokenizer.tokenize(paragraph.text, tokens, {}, 0);
      for (const auto& [convention, end, allowed] : decisions) {
        ++(allowed & break_after(paragraph, end) ? kept : broken)[convention];
      }
    }
  }
  Conventions followed = 0;
  for (int convention = 0; convention < kConventions; ++convention) {
    if (is_borne_out(convention, kept[convention], broken[convention]))
      followed |= bit_of(convention);
  }
  store(followed);
}

size_t labelled_paragraphs_in_epoch(const std::vector<Paragraph>& gold,
                                    const std::vector<Paragraph>& labelled) {
  const auto count_words = [](const std::vector<Paragraph>& paragraphs) {
    double words = 1;
    for (const Paragraph& paragraph : paragraphs) words += paragraph.words;
    return words;
  };
  const double share = kMaxLabelledPerGold * count_words(gold) / count_words(labelled);
  return static_cast<size_t>(labelled.size() * std::min(share, 1.0));
}

// kMaxClasses if the paragraph has nothing to teach about this decision.
size_t right_class(const Paragraph& paragraph, const Segment& segment, Breaks allowed) {
  const auto class_of = [](const Token& token) -> size_t {
    return token.one_word ? Tokenizer::kOneWord : Tokenizer::kSeveralWords;
  };
  if (paragraph.teaches == Paragraph::kOneContraction) {
    const Token& token = paragraph.tokens[0];
    return allowed == 0 && segment.end == token.end ? class_of(token) : kMaxClasses;
  }
  if (paragraph.teaches == Paragraph::kBreaksBetweenLetters) {
    // A break is never in question after a paragraph's last segment.
    const auto is_letter = [](const Segment& one) {
      return one.category >= SegmentCategory::kIdeograph &&
             one.category <= SegmentCategory::kCaseless;
    };
    if (allowed == 0 || segment.spaced() || !is_letter(segment) || !is_letter((&segment)[1]))
      return kMaxClasses;
  }
  if (allowed == 0) {
    return class_of(*std::partition_point(paragraph.tokens.begin(), paragraph.tokens.end(),
                                          [&](const Token& one) { return one.end < segment.end; }));
  }
  const Breaks right = break_after(paragraph, segment.end);
  // Labelled text shows no sentence ends, so where a token must end it would teach that none does.
  const bool is_taught = paragraph.teaches == Paragraph::kEverything ||
                         (right != kSentenceBreak && allowed & kNoBreak);
  return right & allowed && is_taught ? right / 2 : kMaxClasses;
}

}  // namespace

Archive train_tokenizer(const WordCounts& counts, const Sample& sample, std::string_view templates,
                        const Schedule& schedule) {
  const std::vector<Paragraph>& paragraphs = counts.paragraphs();
  const WritingStyle& style = counts.style();
  Archive archive = counts.rules().arrays;
  archive.put(Vocabulary::kArray, counts.vocabulary(true));
  archive.put("tokenizer.style",
              std::vector<uint8_t>{static_cast<uint8_t>(style.splits), style.spaces_in_tokens});
  archive.put("tokenizer.abbreviations", counts.abbreviations());
  archive.put("tokenizer.plain", find_plain_breaks(paragraphs, style));
  archive.put("tokenizer.phrases", style.phrases);
  learn_multiwords(counts, sample, archive);
  const auto show_data = [&](auto& counters) {
    // Segments are not words, but have about as many features.
    Archive none;
    none.put("classes", HashTable::build({}));
    show_words(sample, WordClasses(none), counters);
  };
  // Labelled text has many more features than the treebank that sizes the tables.
  const int extra_bits = counts.labelled_paragraphs().empty() ? 0 : kExtraBitsForLabelledText;
  add_tables(templates, kBoundaryGroup, kClassesPerVector, archive, show_data, extra_bits);
  choose_conventions(paragraphs, style.splits_initials, archive);

  TokenizerModel model(archive);
  Learners learners(model.groups, kBoundaryGroup, ClassifierTrainer::kRate);
  Tokenizer tokenizer(model);
  // Each epoch has all the gold paragraphs and contractions, and the next part of the labelled
  // text.
  const std::vector<Paragraph> contractions = counts.contraction_examples();
  const std::vector<Paragraph>& labelled = counts.labelled_paragraphs();
  const size_t gold = paragraphs.size() * (labelled.empty() ? 1 : kGoldCopies);
  const size_t part = labelled_paragraphs_in_epoch(paragraphs, labelled);
  const Paragraph* current = nullptr;
  ClassifierTrainer trainer(learners, [&](int word) {
    const Tokenizer::Candidate& candidate = tokenizer.candidate(word);
    return right_class(*current, tokenizer.segment(candidate), candidate.allowed);
  });
  tokenizer.classifier().set_observer(&trainer);
  std::vector<Token> tokens;
  size_t labelled_seen = 0;
  const auto learn = [&](size_t number, Random&) {
    if (number < gold) {
      current = &paragraphs[number % paragraphs.size()];
    } else if (number < gold + contractions.size()) {
      current = &contractions[number - gold];
    } else {
      current = &labelled[labelled_seen++ * kScatteringPrime % labelled.size()];
    }
    tokenizer.tokenize(current->text, tokens, {}, ClassifierTrainer::kMargin);
    return number < paragraphs.size() ? paragraphs[number].words : 0;
  };
  archive.update(learners.run(gold + contractions.size() + part, schedule,
                              ClassifierTrainer::kDropout, learn));
  archive.put(Vocabulary::kArray, counts.vocabulary(false));
  return archive;
}

}  // namespace pydfs
