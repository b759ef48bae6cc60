#include "language/chooser.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <utility>

#include "base/strings.h"
#include "text/sample.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

// A language's prior is proportional to its words in the history plus one of these. They were
// tuned on dev files with bench/language_choice.py.
constexpr float kFallbackPrior = 1e-2f, kModelPrior = 1e-3f, kNoModelPrior = 1e-6f,
                kUnknownPrior = 1e-5f;
constexpr float kFittingPrior = 3;  // for the fallback, if the text could well be in it
constexpr float kMemoryWords = 200, kOpeningWords = 100, kForgottenWords = 1e-2f;
constexpr float kBytesInWord = 6;
constexpr size_t kMinWordsToRefuse = 3, kLongestJumble = 6, kLongestHeading = 12;
constexpr size_t kWordsForOneByChance = 5;
constexpr float kSureLeadInWord = 2;
constexpr float kHeadingReliability = 0.4f;
// A glance is two short windows, and settles the matter if the expected language leads by this.
constexpr size_t kGlanceWindowBytes = 40;
constexpr float kGlanceLead = 6;
constexpr size_t kPlainWords = 6, kWordsForOneRare = 3;
constexpr size_t kFramingWords = 3, kQuotedForOneFraming = 3;
// Between close relatives, a word that is common in only one of them is worth this much.
constexpr float kCloseCall = 6, kCommonWordScore = 1;
constexpr float kLeadAgainstUnknown = 0.15f;
constexpr float kNoScore = -std::numeric_limits<float>::infinity();

std::string_view without_outer_space(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text = without_bom(text);
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

// A closing quotation mark or bracket may follow the punctuation.
bool ends_like_sentence(std::string_view text) {
  constexpr size_t kTailBytes = 5;
  const std::string_view tail = text.substr(text.size() - std::min(text.size(), kTailBytes));
  if (const size_t at = tail.find_last_of(".!?"); at != tail.npos)
    return at + 1 == tail.size() || tail[at + 1] < '0' || tail[at + 1] > 'z';
  for (const std::string_view mark : {"…", "。", "！", "？", "।", "؟"}) {
    if (tail.find(mark) != tail.npos) return true;
  }
  return false;
}

}  // namespace

void LanguageHistory::add(Language language, float words) {
  if (words == 0) return;
  const float kept = kMemoryWords / (kMemoryWords + words);
  const auto is_it = [&](const Entry& entry) { return entry.language == language; };
  if (std::none_of(entries_.begin(), entries_.end(), is_it)) entries_.push_back({language, 0});
  for (Entry& entry : entries_) entry.words = kept * (entry.words + (is_it(entry) ? words : 0));
  const auto is_forgotten = [](const Entry& entry) { return entry.words < kForgottenWords; };
  entries_.erase(std::remove_if(entries_.begin(), entries_.end(), is_forgotten), entries_.end());
}

float LanguageHistory::words_in(Language language) const {
  for (const Entry& entry : entries_) {
    if (entry.language == language) return entry.words;
  }
  return 0;
}

LanguageChooser::LanguageChooser(std::shared_ptr<const LanguageIdentifier> identifier,
                                 const std::vector<std::string>& codes)
    : identifier_(std::move(identifier)), has_model_(unknown() + 1) {
  if (codes.empty()) throw std::invalid_argument("there are no languages to choose from");
  for (const std::string& code : codes) {
    const Language language = with_models_.emplace_back(identifier_->find(code));
    if (language == unknown())
      throw std::invalid_argument("the language identifier does not know " + quote(code));
    has_model_[language] = true;
  }
  is_english_first_ = identifier_->code(fallback()) == "en";
}

std::optional<Language> LanguageChooser::stated(std::string_view code_or_name) const {
  code_or_name = trim(code_or_name);
  // These are the codes and words that corpora use for text of no one known language.
  for (const std::string_view none : {"", "und", "mul", "zxx", "unknown", "null", "_"}) {
    if (code_or_name == none) return {};
  }
  return identifier_->find(code_or_name);
}

LanguageEvidence LanguageChooser::weigh(std::string_view text, Language expected,
                                        Workspace& workspace) const {
  text = without_outer_space(text);
  SampleWords& words = workspace.words;
  const auto read_windows = [&](size_t windows, size_t bytes) {
    take_sample(text, windows, bytes, workspace.sample);
    words.read(workspace.sample);
  };
  const auto of_whole_text = [&](LanguageEvidence evidence) {
    evidence.words = words.words().empty() ? 0 : text.size() / kBytesInWord;
    return evidence;
  };
  read_windows(2, kGlanceWindowBytes);
  if (expected == fallback() && is_plainly_fallback(words)) {
    LanguageEvidence plain;
    plain.is_plainly_fallback = true;
    return of_whole_text(plain);
  }
  Language runner_up;
  if (text.size() > 3 * kGlanceWindowBytes) {
    const LanguageEvidence glance = weigh_sample(words, &runner_up);
    const float rival = std::max(score(glance, runner_up), score(glance, glance.best_without));
    const float own = score(glance, expected);
    if (glance.best_with_model == expected && own > rival + kGlanceLead &&
        own > glance.unknown_score)
      return of_whole_text(glance);
  }
  if (text.size() > 2 * kGlanceWindowBytes) read_windows(kSampleWindows, kSampleWindowBytes);
  LanguageEvidence evidence = of_whole_text(weigh_sample(words, &runner_up));
  if (says_nothing(words, evidence, ends_like_sentence(text))) {
    LanguageEvidence none;
    none.best_with_model = fallback();
    return none;
  }
  evidence.fits_fallback = words.ordinary_words() > 0 &&
                           identifier_->count_common(words, fallback()) == words.ordinary_words();
  evidence.may_be_quoting = expected == fallback() && may_be_fallback_quoting(words, evidence);
  const size_t count = words.words().size();
  const float prose = count / std::max<float>(count + words.code_words(), 1);
  const bool is_heading = count <= kLongestHeading && !ends_like_sentence(text);
  evidence.reliability = prose * prose * (is_heading ? kHeadingReliability : 1);
  return evidence;
}

// This spares most English the linear model. It would not do for a language with a close relative.
bool LanguageChooser::is_plainly_fallback(const SampleWords& sample) const {
  if (!is_english_first_ || sample.code_words() > 0) return false;
  const size_t common = identifier_->count_common(sample, fallback());
  return common >= kPlainWords + kWordsForOneRare * (sample.ordinary_words() - common);
}

// A foreign title or quotation can outscore the English around it. This too needs a language with
// no close relative.
bool LanguageChooser::may_be_fallback_quoting(const SampleWords& sample,
                                              const LanguageEvidence& evidence) const {
  // Most languages without a model have no common words to set against those of English.
  if (!is_english_first_ || !has_model(leader(evidence))) return false;
  size_t framing = 0, quoted = 0;
  for (const SampleWords::Word& word : sample.words()) {
    if (word.is_name) continue;
    if (!identifier_->is_common(word, fallback())) {
      ++quoted;
    } else {
      framing += !identifier_->is_common(word, evidence.best_with_model);
    }
  }
  return framing >= kFramingWords && kQuotedForOneFraming * framing >= quoted;
}

// Formulas, keys and lists of technical terms get confident scores for some language or other.
bool LanguageChooser::says_nothing(const SampleWords& sample, const LanguageEvidence& evidence,
                                   bool is_sentence) const {
  if (sample.has_only_single_letters()) return true;
  const Span<const SampleWords::Word> words = sample.words();
  if (!sample.is_ascii() || words.size() < kMinWordsToRefuse || words.size() > kLongestJumble)
    return false;
  // Finnish has whole sentences of rare words, but no other language comes near it for them.
  if (evidence.lead > kSureLeadInWord * words.size()) return false;
  // The Bloom filter takes some rare words for common ones, so one in a longer list proves nothing.
  const int by_chance = !is_sentence && words.size() >= kWordsForOneByChance;
  const auto count_common = [&](Language language) {
    return std::count_if(words.begin(), words.end(), [&](const SampleWords::Word& word) {
      return identifier_->is_common(word, language);
    });
  };
  return std::max(count_common(evidence.best_with_model), count_common(leader(evidence))) <=
         by_chance;
}

LanguageEvidence LanguageChooser::weigh_sample(const SampleWords& sample,
                                               Language* runner_up) const {
  LanguageEvidence evidence;
  evidence.vector = identifier_->embed(sample);
  evidence.best_with_model = *runner_up = fallback();
  float best = kNoScore, second = kNoScore, best_without = kNoScore;
  for (Language language = 0; language < unknown(); ++language) {
    const float value = identifier_->score(evidence.vector, language);
    if (!has_model(language)) {
      if (value > best_without) best_without = value, evidence.best_without = language;
    } else if (value > best) {
      second = std::exchange(best, value);
      *runner_up = std::exchange(evidence.best_with_model, language);
    } else if (value > second) {
      second = value, *runner_up = language;
    }
  }
  const float lead = best - second;
  if (lead < kCloseCall) {
    float more = 0;
    for (const SampleWords::Word& word : sample.words()) {
      more += (word.is_name ? LanguageIdentifier::kNameWeight : 1) *
              (identifier_->is_common(word, *runner_up) -
               identifier_->is_common(word, evidence.best_with_model));
    }
    if (kCommonWordScore * more > lead) std::swap(evidence.best_with_model, *runner_up);
  }
  // A language that is unknown also leaves the known ones closer together, unless only one of them
  // has its script, as Hebrew has that of Yiddish.
  evidence.lead = best - std::max(second, best_without);
  const float clear_lead = std::clamp(evidence.lead, 0.f, kSureLeadInWord * sample.words().size());
  evidence.unknown_score = best - kLeadAgainstUnknown * clear_lead +
                           identifier_->strangeness(sample, evidence.best_with_model);
  evidence.is_long_enough_to_refuse = sample.words().size() >= kMinWordsToRefuse;
  return evidence;
}

float LanguageChooser::score(const LanguageEvidence& evidence, Language language) const {
  return language == unknown() ? evidence.unknown_score
                               : identifier_->score(evidence.vector, language);
}

Language LanguageChooser::leader(const LanguageEvidence& evidence) const {
  const Language with = evidence.best_with_model, without = evidence.best_without;
  return score(evidence, without) > score(evidence, with) ? without : with;
}

Language LanguageChooser::choose(const LanguageEvidence& evidence,
                                 const LanguageHistory& history) const {
  if (evidence.is_plainly_fallback) return fallback();
  const bool is_alone = history.entries().empty();
  if (evidence.may_be_quoting && !is_alone && expected(history) == fallback()) return fallback();
  const float reliability = is_alone ? 1 : evidence.reliability;
  const float fallback_prior = is_alone && evidence.fits_fallback ? kFittingPrior : kFallbackPrior;
  Language best = fallback();
  float best_value = kNoScore;
  const auto consider = [&](Language language) {
    const float prior = language == fallback()  ? fallback_prior
                        : has_model(language)   ? kModelPrior
                        : language == unknown() ? kUnknownPrior
                                                : kNoModelPrior;
    const float value =
        reliability * score(evidence, language) + std::log(prior + history.words_in(language));
    if (value > best_value) best_value = value, best = language;
  };
  consider(fallback());
  consider(evidence.best_with_model);
  for (const LanguageHistory::Entry& entry : history.entries()) consider(entry.language);
  if (evidence.is_long_enough_to_refuse) consider(evidence.best_without), consider(unknown());
  return best;
}

Language LanguageChooser::identify(std::string_view text, const LanguageHistory& history) const {
  Workspace workspace;
  return choose(weigh(text, expected(history), workspace), history);
}

LanguageHistory LanguageChooser::anticipate(std::string_view opening) const {
  LanguageHistory history;
  opening = opening.substr(0, kOpeningBytes);
  Workspace workspace;
  const LanguageEvidence evidence = weigh(opening, fallback(), workspace);
  history.add(choose(evidence, history), std::min(evidence.words, kOpeningWords));
  return history;
}

Language LanguageChooser::expected(const LanguageHistory& history) const {
  const auto& entries = history.entries();
  const auto most = std::max_element(entries.begin(), entries.end(),
                                     [](auto one, auto other) { return one.words < other.words; });
  return most == entries.end() ? fallback() : most->language;
}

}  // namespace pydfs
