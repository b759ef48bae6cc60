#include "train/text/word_counts.h"

#include <algorithm>
#include <map>

#include "morphology/lemma_guesser.h"
#include "tokenize/segment_category.h"
#include "train/common/tables.h"

namespace pydfs {
namespace {

constexpr size_t kMaxAbbreviationLength = 7, kMaxLowerTitleLength = 4;  // letters
constexpr size_t kMaxNeighbours = 8'000'000;                            // on each side
// These keep the table near 0.5 MB, or 1 MB with a large lexicon or in a script without spaces.
constexpr size_t kMaxVocabulary = 120'000, kMaxUnspacedWords = 260'000, kMaxListedWords = 100'000;

std::string_view text_of(std::string_view text, const Token& token) {
  return text.substr(token.start, token.end - token.start);
}

SegmentCategory first_sort(std::string_view word) {
  size_t at = 0;
  return category_of(next_char(word, at));
}

bool has_only_capitals(std::string_view word) {
  for (size_t at = 0; at < word.size();) {
    if (next_char(word, at).kind == CharClass::kLower) return false;
  }
  return count_chars(word) > 1;
}

// How many different neighbours each sequence of letters has on one side.
std::unordered_map<uint32_t, uint32_t> count_varieties(std::vector<uint64_t> pairs) {
  std::sort(pairs.begin(), pairs.end());
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  std::unordered_map<uint32_t, uint32_t> counts;
  for (size_t first = 0, end = 0; first < pairs.size(); first = end) {
    while (end < pairs.size() && pairs[end] >> 32 == pairs[first] >> 32) ++end;
    if (end - first > 1)
      counts[static_cast<uint32_t>(pairs[first] >> 32)] = static_cast<uint32_t>(end - first);
  }
  return counts;
}

}  // namespace

WordCounts::WordCounts(const Sample& treebank, Lexicon lexicon, TokenizerRules rules)
    : paragraphs_(write_paragraphs(treebank)),
      style_(find_style(paragraphs_)),
      lexicon_(std::move(lexicon)),
      rules_(std::move(rules)),
      normalizer_(rules_.arrays),
      contractions_(rules_) {
  for (auto& [form, lemma, upos] : lexicon_)
    form = normalizer_.normalized(form), lemma = normalizer_.normalized(lemma);
  uint32_t number = 0;
  for (const Paragraph& paragraph : paragraphs_) {
    if (paragraph.words == 0) continue;
    count_tokens(paragraph.text, paragraph.tokens, kTreebank, ++number);
    count_stops(paragraph.text);
    for (const Token& token : paragraph.tokens) {
      const std::string_view form = text_of(paragraph.text, token);
      const bool dotted = ends_with(form, ".");
      if (AbbreviationCounts* stats = abbreviation_counts_of(form.substr(0, form.size() - dotted)))
        stats->treebank_lead += dotted ? 1 : -1;
    }
  }

  std::map<uint32_t, size_t> tag_counts;
  for (const int32_t sentence : treebank.sentences()) {
    for (const Corpus::Ids& ids : treebank.corpus().ids(sentence)) {
      const Analysis word = treebank.corpus().analysis(ids);
      const TagCode tag = encode_tags(word);
      ++tag_counts[tag.upos];
      auto& [own, all] = own_lemmas_[LemmaGuesser::full_tag_key(tag)];
      own += key_of(word.form) == key_of(word.lemma), ++all;
      for (std::string_view rest = word.lemma; !rest.empty();)
        words_[key_of(take_morpheme(rest))].lemma_of |= WordFacts::lemma_bit(tag.upos);
    }
  }
  tags_ = most_frequent_first(tag_counts);
  tags_.resize(std::min(tags_.size(), kTags));
  count_tags(treebank, false);
  for (const auto& [form, lemma, upos] : lexicon_) {
    Word& word = words_[key_of(form)];
    const auto tag = std::find(tags_.begin(), tags_.end(), hash_text(upos));
    const auto rank = static_cast<int8_t>(tag == tags_.end() ? -1 : tag - tags_.begin() + 1);
    word.listed_tag = word.listed && word.listed_tag != rank ? -1 : rank;
    word.listed = true;
    for (std::string_view rest = lemma; !rest.empty();)
      words_[key_of(take_morpheme(rest))].lemma_of |= WordFacts::lemma_bit(hash_text(upos));
  }
}

uint32_t WordCounts::key_of(std::string_view word) const {
  std::string scratch;
  return form_atom(normalizer_.apply(word, scratch));
}

size_t WordCounts::uses(std::string_view word) const {
  const auto found = words_.find(key_of(word));
  return found == words_.end() ? 0 : found->second.uses;
}

size_t WordCounts::first_uses(std::string_view word) const {
  const auto found = words_.find(key_of(word));
  return found == words_.end() ? 0 : found->second.capital_first;
}

void WordCounts::add_model_labelled(const Sample& sample) {
  count_tags(sample, true);
  if (style_.splits == LetterSplits::kNoLetters) return;
  std::vector<Paragraph> paragraphs = write_paragraphs(sample);
  // Labels that have lost their spacing would teach that an Arabic clitic is never cut off.
  if (find_style(paragraphs).splits == LetterSplits::kNoLetters) return;
  for (Paragraph& paragraph : paragraphs) {
    paragraph.teaches = Paragraph::kWordEnds;
    add_labelled(std::move(paragraph));
  }
}

void WordCounts::add_segmented_text(std::string_view text) {
  for (const std::string_view line : split(text, "\n")) {
    if (Paragraph paragraph = read_segmented_line(line); paragraph.words > 0)
      add_labelled(std::move(paragraph));
  }
}

void WordCounts::add_labelled(Paragraph paragraph) {
  // Its words are better cut than those of the raw text, so their counts take over.
  if (labelled_count_ == 0) {
    tokens_ = sentences_ = 0;
    for (auto& entry : words_) entry.second.uses = entry.second.last = 0;
  }
  const auto number = static_cast<uint32_t>(paragraphs_.size() + ++labelled_count_);
  if (paragraph.words > 0) count_tokens(paragraph.text, paragraph.tokens, kLabelled, number);
  // A lone word, as from a dictionary, would teach only that nothing is ever cut.
  if (paragraph.tokens.size() > 1) labelled_paragraphs_.push_back(std::move(paragraph));
}

void WordCounts::count_tags(const Sample& sample, bool labelled) {
  const Corpus& corpus = sample.corpus();
  std::vector<std::pair<int8_t, uint8_t>> tags;  // rank, and lemma bit if uninflected
  for (int id = 0; id < static_cast<int>(corpus.tags().size()); ++id) {
    const TagCode tag = encode_tags(corpus.analysis({0, 0, id}));
    const size_t rank = std::find(tags_.begin(), tags_.end(), tag.upos) - tags_.begin();
    const auto [own, all] = own_lemmas_[LemmaGuesser::full_tag_key(tag)];
    const bool uninflected = labelled && all >= 10 && 20 * own >= 19 * all;
    tags.emplace_back(rank < tags_.size() ? rank + 1 : 0,
                      uninflected ? WordFacts::lemma_bit(tag.upos) : 0);
  }
  std::vector<Word*> by_form(corpus.forms().size());
  for (const int32_t sentence : sample.sentences()) {
    for (const Corpus::Ids& ids : corpus.ids(sentence)) {
      Word*& word = by_form[ids.form];
      if (!word) word = &words_[key_of(corpus.forms()[ids.form])];
      const auto [rank, lemma_bit] = tags[ids.tag];
      if (word->tag_lead == 0) word->tag = rank;
      word->tag_lead += word->tag == rank ? 1 : -1;
      word->labelled |= labelled;
      if (word->tag == rank && word->tag_lead > 1) word->lemma_of |= lemma_bit;
    }
  }
}

void WordCounts::add_raw_text(std::string_view text, Span<const Token> tokens) {
  count_tokens(text, tokens, kRaw, 0);
  count_stops(text);
  contractions_.add_raw_text(text, tokens);
  if (style_.splits != LetterSplits::kNoLetters && neighbours_[0].size() < kMaxNeighbours)
    collect_neighbours(text);
}

void WordCounts::count_tokens(std::string_view text, Span<const Token> tokens, Source source,
                              uint32_t paragraph) {
  // In a script without spaces, the treebank's own words would leak the gold breaks in training.
  const bool counts_uses = source != kTreebank || style_.splits == LetterSplits::kNoLetters;
  bool first = true;
  Word* previous = nullptr;
  for (const Token& token : tokens) {
    const std::string_view form = text_of(text, token);
    const SegmentCategory category = first_sort(form);
    if (category <= SegmentCategory::kCaseless) {
      Word& word = *(previous = &words_[key_of(form)]);
      word.uses += counts_uses, tokens_ += counts_uses;
      word.lower += category == SegmentCategory::kLower;
      if (category == SegmentCategory::kCapital)
        ++(has_only_capitals(form) ? word.all_capitals
           : first                 ? word.capital_first
                                   : word.capital_inside);
      if (source != kRaw && std::exchange(word.latest_paragraph, paragraph) != paragraph)
        ++(source == kTreebank ? word.paragraphs : word.labelled_paragraphs);
    } else if (category < SegmentCategory::kComma) {
      previous = nullptr;
    }
    // A quotation starts as a sentence does.
    first = form == ":" ||
            ((category == SegmentCategory::kQuote || category == SegmentCategory::kApostrophe) &&
             !token.space_after) ||
            (first && category > SegmentCategory::kAtomic) || token.after != Break::kToken;
    if (token.after == Break::kToken) continue;
    ++sentences_;
    if (previous) ++std::exchange(previous, nullptr)->last;
  }
  count_speech(text, tokens);
}

// The verbs in `," Marta said` and `," said Marta`.
void WordCounts::count_speech(std::string_view text, Span<const Token> tokens) {
  const auto category = [&](size_t at) {
    return at < tokens.size() ? first_sort(text_of(text, tokens[at]))
                              : SegmentCategory::kOutOfRange;
  };
  const auto is_pause = [&](size_t at) {
    return category(at) == SegmentCategory::kComma || category(at) == SegmentCategory::kTerminator;
  };
  for (size_t at = 1; at + 3 < tokens.size(); ++at) {
    if (tokens[at - 1].space_after || !tokens[at].space_after) continue;
    if (!(is_pause(at - 1) && category(at) == SegmentCategory::kQuote) &&
        !(category(at - 1) == SegmentCategory::kQuote && is_pause(at)))
      continue;
    size_t verb = at + 1;
    while (category(verb) == SegmentCategory::kCapital) ++verb;
    const auto ends_clause = [&](size_t word) {
      return category(word + 1) == SegmentCategory::kFullStop ||
             category(word + 1) == SegmentCategory::kComma;
    };
    if (verb == at + 1 && category(verb) == SegmentCategory::kLower) {
      // After a pronoun, or before a name.
      if (category(verb + 1) == SegmentCategory::kLower && ends_clause(verb + 1))
        ++verb;
      else if (category(verb + 1) != SegmentCategory::kCapital)
        continue;
    }
    if (category(verb) == SegmentCategory::kLower)
      ++words_[key_of(text_of(text, tokens[verb]))].after_speech;
  }
}

WordCounts::AbbreviationCounts* WordCounts::abbreviation_counts_of(std::string_view word) {
  if (word.empty() || first_sort(word) > SegmentCategory::kCaseless ||
      count_chars(word) > kMaxAbbreviationLength)
    return nullptr;
  std::string scratch;
  word = normalizer_.apply(word, scratch);
  WordCode code;
  encode_form(word, code.atoms);
  AbbreviationCounts& stats = abbreviation_counts_[TokenizerModel::abbreviation_key(code.atoms)];
  if (stats.form != 0) return &stats;
  stats.form = code.atoms[kAtomForm];
  stats.capital = first_sort(word) == SegmentCategory::kCapital && !has_only_capitals(word);
  stats.cased = first_sort(word) <= SegmentCategory::kCapital;
  stats.single = count_chars(word) == 1;
  stats.is_short = count_chars(word) <= kMaxLowerTitleLength;
  encode_form(to_upper_case(word), code.atoms);
  stats.to_upper_case = TokenizerModel::abbreviation_key(code.atoms);
  return &stats;
}

void WordCounts::count_stops(std::string_view text) {
  find_segments(text, LetterSplits::kNoLetters, segments_);
  segments_.resize(segments_.size() + 4,
                   {0, 0, Segment::kPlain, Gap::kParagraph, SegmentCategory::kOutOfRange});
  const auto word = [&](const Segment& s) { return text.substr(s.start, s.end - s.start); };
  for (const Segment* at = segments_.data(); at->category != SegmentCategory::kOutOfRange; ++at) {
    if (at->category > SegmentCategory::kCapital ||
        (at > segments_.data() && at[-1].gap == Gap::kNone &&
         at[-1].category != SegmentCategory::kOpeningBracket))
      continue;
    AbbreviationCounts* stats = abbreviation_counts_of(word(*at));
    if (!stats) continue;
    ++stats->uses;
    if (at->gap != Gap::kNone || at[1].category != SegmentCategory::kFullStop ||
        at[2].category == SegmentCategory::kFullStop)
      continue;
    ++stats->stops;
    if (at[1].gap >= Gap::kLine ||
        (at[1].gap == Gap::kNone && at[2].category <= SegmentCategory::kCaseless))
      continue;
    const Segment* next = at + 2 + (word(at[2]) == "(");
    stats->before_number += next->category == SegmentCategory::kDigits;
    stats->before_lower +=
        next->category == SegmentCategory::kLower || next->category == SegmentCategory::kComma;
    if (next->category == SegmentCategory::kCapital)
      stats->next_capitals.push_back(key_of(word(*next)));
  }
}

// Accessor variety (Feng and others, 2004): a word is seen between many different letters.
void WordCounts::collect_neighbours(std::string_view text) {
  find_segments(text, style_.splits, segments_);
  std::vector<std::string> normal_forms;
  for (const Segment& segment : segments_)
    normal_forms.push_back(
        normalizer_.normalized(text.substr(segment.start, segment.end - segment.start)));
  const auto word = [&](size_t at) -> std::string_view { return normal_forms[at]; };
  const auto is_letter = [&](size_t at) {
    return at < segments_.size() && segments_[at].category <= SegmentCategory::kCaseless;
  };
  // Every edge of a run of letters counts as a new neighbour.
  const auto neighbour = [&](size_t at, size_t gap) {
    return is_letter(at) && segments_[gap].gap == Gap::kNone
               ? hash_text(word(at))
               : static_cast<uint32_t>(neighbours_[0].size());
  };
  for (size_t first = 0; first < segments_.size(); ++first) {
    FormHash hash;
    for (size_t last = first; last < first + 3 && is_letter(last); ++last) {
      hash.add(word(last));
      if (last > first) {
        neighbours_[1].push_back(uint64_t{hash.atom()} << 32 | neighbour(last + 1, last));
        neighbours_[0].push_back(uint64_t{hash.atom()} << 32 | neighbour(first - 1, first - 1));
      }
      if (segments_[last].gap != Gap::kNone) break;
    }
  }
}

WordFacts::Capitalization WordCounts::capitals_of(const Word& word) const {
  if (word.all_capitals > word.lower + word.capital_inside + word.capital_first)
    return WordFacts::kAcronym;
  if (word.capital_first >= 2 * word.capital_inside + 2 && word.lower > word.capital_inside)
    return WordFacts::kSentenceInitial;
  if (word.lower > 2 * word.capital_inside) return WordFacts::kUsuallyLower;
  return word.capital_inside > 0 ? WordFacts::kName : WordFacts::kUnknown;
}

WordFacts WordCounts::facts_of(const Word& word, bool for_training) const {
  WordFacts facts;
  const uint32_t hidden = for_training && word.labelled_paragraphs > 0;
  const uint32_t uses = word.uses - (hidden ? word.uses / word.labelled_paragraphs : 0);
  const double share = uses / std::max(tokens_, 1.0);
  const uint32_t by_count = (uses >= 1) + (uses >= 2) + (uses >= 4) + (uses >= 16);
  const uint32_t by_share = (share > 2e-5) + (share > 2e-4) + (share > 2e-3);
  facts.set(WordFacts::kFrequency, by_count + (uses >= 16 ? by_share : 0));
  const bool in_treebank = word.paragraphs > (for_training ? 1u : 0u);
  facts.set(WordFacts::kInTreebank, in_treebank);
  if (in_treebank || word.labelled_paragraphs > hidden || (word.labelled && !hidden))
    facts.set(WordFacts::kTag, word.tag);
  else if (word.listed_tag > 0)
    facts.set(WordFacts::kTag, word.listed_tag);
  facts.set(WordFacts::kCapitalization, capitals_of(word));
  facts.set(WordFacts::kVariety, word.variety);
  facts.set(WordFacts::kLemmaOf, word.lemma_of);
  facts.set(WordFacts::kListed, word.listed || word.labelled_paragraphs > hidden);
  const double expected_last = word.uses * sentences_ / std::max(tokens_, 1.0);
  facts.set(WordFacts::kNeverLast, 8 * (word.last + 1) < expected_last);
  facts.set(WordFacts::kReportsSpeech,
            word.after_speech > 0 && 1000 * word.after_speech > word.uses && share < 2e-3);
  return facts;
}

std::vector<int32_t> WordCounts::vocabulary(bool for_training) const {
  std::unordered_map<uint32_t, Word> words = words_;
  const auto on_right = count_varieties(neighbours_[1]);
  for (const auto& [key, left] : count_varieties(neighbours_[0])) {
    if (const auto right = on_right.find(key); right != on_right.end())
      words[key].variety =
          static_cast<uint8_t>(std::min(bit_width(std::min(left, right->second) - 1), 7));
  }
  std::vector<std::tuple<int64_t, uint32_t, uint32_t>> ranked;
  size_t listed = 0;
  for (const auto& [key, word] : words) {
    const int64_t worth = 2 * int64_t{word.uses} + 100 * word.paragraphs + 3 * word.listed +
                          8 * (word.labelled_paragraphs > 0) + 4 * (word.lemma_of != 0) +
                          (word.variety ? 1 << (word.variety - 1) : 0);
    ranked.emplace_back(-worth, key, facts_of(word, for_training).bits);
    listed += word.listed;
  }
  std::sort(ranked.begin(), ranked.end());
  // The lemmatizer has its own table, so a lexicon that cannot fit here gets no room of its own.
  const size_t most = style_.splits == LetterSplits::kNoLetters
                          ? kMaxVocabulary + (listed <= kMaxListedWords ? listed : 0)
                          : kMaxUnspacedWords;
  ranked.resize(std::min(ranked.size(), most));
  CompactTable::Entries entries;
  for (const auto& [worth, key, bits] : ranked) entries.emplace_back(key, bits);
  return CompactTable::build(entries);
}

// A full stop is an abbreviation's if the sentence so often goes on after it (after Kiss and
// Strunk, 2006).
std::vector<int32_t> WordCounts::abbreviations() const {
  std::map<uint32_t, int32_t> found, to_upper_case;
  for (const auto& [key, stats] : abbreviation_counts_) {
    size_t names = 0;
    for (const uint32_t next : stats.next_capitals) {
      const auto word = words_.find(next);
      names += word == words_.end() || capitals_of(word->second) != WordFacts::kSentenceInitial;
    }
    const bool mostly = stats.stops >= 0.7 * (stats.uses + 1);
    const auto often = [mostly, stops = stats.stops](size_t count) {
      return count >= (mostly ? 1u : 2u) && 4 * count >= stops;
    };
    const bool continues = often(stats.before_number + stats.before_lower);
    // Titles need a stop only half the time, since British spelling leaves it out.
    const bool may_be_title = stats.capital || (mostly && stats.is_short && names >= 3);
    const bool title = may_be_title && !stats.single && names >= (mostly ? 2u : 4u) &&
                       names >= 0.7 * stats.stops && 5 * stats.stops >= stats.uses;
    int32_t uses = title * kBeforeName;
    // Where sentences start in lower case, every word seems to go on.
    if (continues && (stats.single || 20 * stats.stops >= stats.uses ||
                      stats.before_number > stats.before_lower))
      uses |= (stats.before_number > 0) * kBeforeNumber |
              (stats.before_lower > 0 && 10 * stats.before_lower >= stats.stops) * kBeforeLowerCase;
    if (!stats.single &&
        ((mostly && uses != 0) ||
         (stats.treebank_lead > 0 && (2 * stats.stops >= stats.uses || !stats.cased))))
      uses |= kAnywhere;
    if (uses == 0 || (stats.single && stats.capital)) continue;
    found[key] = uses;
    if (uses >= kBeforeName && mostly) to_upper_case[stats.to_upper_case] |= uses;
  }
  for (const auto& [key, uses] : to_upper_case) {
    const auto own = abbreviation_counts_.find(key);
    if (own == abbreviation_counts_.end() || 2 * own->second.stops >= own->second.uses)
      found[key] |= uses;
  }
  add_listed_abbreviations(found);
  return HashTable::build(found);
}

void WordCounts::add_listed_abbreviations(std::map<uint32_t, int32_t>& found) const {
  const auto add = [&](const std::string& listed, int32_t uses) {
    const std::string normal = normalizer_.normalized(listed);
    if (normal.find('.') != normal.npos) {
      found[form_atom(normal + '.')] |= uses;
      return;
    }
    const bool is_single = count_chars(normal) == 1;
    for (const std::string& spelling : {normal, capitalised(normal), to_upper_case(normal)}) {
      if (is_single && spelling != normal) continue;
      WordCode code;
      encode_form(spelling, code.atoms);
      const uint32_t key = TokenizerModel::abbreviation_key(code.atoms);
      // One that is also a word, and so may end a sentence, keeps its stop only in its own context.
      const auto seen = abbreviation_counts_.find(key);
      const bool is_word = is_single || (seen != abbreviation_counts_.end() &&
                                         2 * seen->second.stops + 2 < seen->second.uses);
      if (is_word && spelling != normal && spelling == to_upper_case(normal)) continue;
      found[key] |= uses | (is_word || uses == kBeforeNumber ? 0 : kAnywhere);
    }
  };
  for (const std::string& listed : rules_.before_numbers) add(listed, kBeforeNumber);
  for (const std::string& listed : rules_.abbreviations)
    add(listed, kBeforeNumber | kBeforeLowerCase);
  for (const std::string& listed : rules_.titles)
    add(listed, kBeforeNumber | kBeforeLowerCase | kBeforeName);
}

}  // namespace pydfs
