#include "train/corpus.h"

#include <algorithm>
#include <stdexcept>

#include "text/tree_faults.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

std::string_view misc_value(std::string_view misc, std::string_view key) {
  while (!misc.empty()) {
    std::string_view item = take_until(misc, '|');
    if (take_until(item, '=') == key) return trim(item);
  }
  return {};
}

Rival read_rival(const Word& word, int words) {
  std::string_view value = misc_value(word.value(kMisc), "Rival");
  const int head = to_number(take_until(value, ':')), percent = to_number(value);
  if (head < 0 || head > words || head == word.head || percent < 0 || percent > 100) return {};
  return {static_cast<int16_t>(head), static_cast<uint8_t>(percent)};
}

// Takes the spaces from `# text`, if it spells the tokens.
bool align(std::string_view text, const Names& forms, std::vector<Corpus::Surface::Token>& tokens) {
  std::vector<Corpus::Surface::Token> aligned = tokens;
  for (auto& token : aligned) {
    if (!starts_with(text, forms[token.form])) return false;
    text.remove_prefix(forms[token.form].size());
    if (text.empty()) continue;
    size_t end = 0;
    for (size_t next = 0; end < text.size() && next_char(text, next).kind == CharClass::kSpace;)
      end = next;
    token.space_after = end > 0;
    text.remove_prefix(end);
  }
  tokens = aligned;
  return true;
}

}  // namespace

void Corpus::add(const Chunk& chunk, bool model_labelled) {
  Document document;
  read_conllu(chunk, document);
  std::string tag;
  for (const Sentence& sentence : document.sentences) {
    const std::vector<std::string> faults = tree_faults(sentence, chunk.source, single_root_);
    faults_.insert(faults_.end(), faults.begin(), faults.end());
    const bool broken = !faults.empty() && !tree_faults(sentence, chunk.source, false).empty();
    broken_ += broken;
    if (sentence.words.empty() || broken) continue;
    if (sentence.words.size() > kMaxWholeWords) {
      throw InputError(chunk.source, sentence.words[kMaxWholeWords].line,
                       too_many_words(kMaxWholeWords));
    }
    heads_.push_back(kNoHead);
    labels_.push_back(kNoLabel);
    rivals_.emplace_back();
    for (const Word& word : sentence.words) {
      const Analysis columns = word.analysis();
      tag.assign(columns.upos).append("\t").append(columns.xpos).append("\t").append(columns.feats);
      ids_.push_back({forms_.add(columns.form), forms_.add(columns.lemma), tag_names_.add(tag)});
      heads_.push_back(word.head);
      labels_.push_back(label_id(word, chunk));
      rivals_.push_back(model_labelled ? read_rival(word, static_cast<int>(sentence.words.size()))
                                       : Rival{});
    }
    starts_.push_back(ids_.size());
    lines_.push_back(sentence.words[0].line);
    surfaces_.push_back(model_labelled ? Surface{} : read_surface(sentence));
  }
}

Corpus::Surface Corpus::read_surface(const Sentence& sentence) {
  Surface surface{};
  std::string_view text;
  int covered = 0;  // words that have their token
  for (const Row& row : sentence.rows) {
    if (row.text[0] == '#') {
      const std::string_view note = trim(row.text.substr(1));
      surface.opens_paragraph |= starts_with(note, "newpar") || starts_with(note, "newdoc");
      if (text.empty()) text = comment_value(row.text, "text");
      continue;
    }
    std::string_view cells = row.text, id = trim(take_until(cells, '\t'));
    const int first = to_number(take_until(id, '-')), last = std::max(to_number(id), first);
    if (first <= covered) continue;
    const bool joined = misc_value(cells.substr(cells.rfind('\t') + 1), "SpaceAfter") == "No";
    surface.has_spacing |= joined;
    surface.tokens.push_back(
        {forms_.add(trim(take_until(cells, '\t'))), covered, last - covered, !joined});
    covered = last;
  }
  surface.has_spacing |= align(text, forms_, surface.tokens);
  return surface;
}

int Corpus::label_id(const Word& word, const Chunk& chunk) {
  const std::string_view name = word.value(kDeprel);
  if (name.empty() || word.head == kNoHead) return kNoLabel;
  const int id = label_names_.add(name);
  if (label_names_.size() > kMaxClasses - 2) {
    throw InputError(chunk.source, word.line,
                     "over " + std::to_string(kMaxClasses - 2) + " labels; is DEPREL in column 8?");
  }
  return id;
}

Analysis Corpus::analysis(const Ids& word) const {
  std::string_view tag = tag_names_[word.tag];
  return {forms_[word.form], forms_[word.lemma], take_until(tag, '\t'), take_until(tag, '\t'), tag};
}

void Corpus::reserve_codes() {
  codes_.resize(ids_.size());
  guessed_.resize(ids_.size());
}

void Corpus::encode(const TaggerModel& model, Span<const int32_t> sentences, bool guessed) {
  Tagger tagger(model);
  std::vector<Analysis> words;
  for (const size_t sentence : sentences) {
    words.clear();
    for (const Ids& word : ids(sentence)) words.push_back(analysis(word));
    tagger.forget_lemmas();
    tagger.tag(words, {&(guessed ? guessed_ : codes_).at(starts_[sentence]), words.size()},
               guessed);
  }
}

Example Corpus::operator[](size_t sentence) const {
  const size_t start = starts_[sentence], words = length(sentence);
  const auto codes = [&](const std::vector<WordCode>& all) {
    return all.empty() ? Span<const WordCode>() : Span<const WordCode>(&all[start], words);
  };
  return {codes(codes_),
          codes(guessed_),
          {&heads_[start + sentence], words + 1},
          {&labels_[start + sentence], words + 1},
          {&rivals_[start + sentence], words + 1},
          is_model_labelled(sentence)};
}

Sample::Sample(const Corpus& corpus, std::vector<int32_t> sentences, bool guessed)
    : corpus_(corpus), sentences_(std::move(sentences)), guessed_(guessed) {
  for (const size_t sentence : sentences_) {
    if (sentence >= corpus.size()) throw std::out_of_range("no such sentence");
  }
}

std::vector<Example> Sample::examples() const {
  std::vector<Example> examples;
  for (const int32_t sentence : sentences_) {
    Example& example = examples.emplace_back(corpus_[sentence]);
    if (example.words.empty()) throw std::logic_error("the corpus is not encoded");
    if (guessed_) example.words = example.guessed;
  }
  return examples;
}

std::vector<int> Sample::label_places(const std::vector<std::string_view>& labels) const {
  std::vector<int> places;
  for (const std::string& name : corpus_.labels().all()) {
    const auto found = std::find(labels.begin(), labels.end(), name);
    places.push_back(found == labels.end() ? kNoLabel : static_cast<int>(found - labels.begin()));
  }
  return places;
}

}  // namespace pydfs
