#include "train/common/corpus.h"

#include <algorithm>
#include <stdexcept>

#include "pipeline/annotator.h"
#include "text/rows.h"
#include "text/tree_errors.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr size_t kWindowWords = Annotator::kWindowWords;

Rival read_rival(std::string_view misc, int first_choice, int words) {
  std::string_view value = item_value(misc, "Rival");
  const int head = to_number(take_until(value, ':')), percent = to_number(value);
  if (head < 0 || head > words || head == first_choice || percent < 0 || percent > 100) return {};
  return {static_cast<int16_t>(head), static_cast<uint8_t>(percent)};
}

// Takes the spaces from `# text`, if it spells the tokens.
void align(std::string_view text, const StringIndex& forms,
           std::vector<Corpus::Surface::Token>& tokens) {
  std::vector<Corpus::Surface::Token> aligned = tokens;
  for (auto& token : aligned) {
    if (!starts_with(text, forms[token.form])) return;
    text.remove_prefix(forms[token.form].size());
    if (text.empty()) continue;
    size_t end = 0;
    for (size_t next = 0; end < text.size() && next_char(text, next).kind == CharClass::kSpace;)
      end = next;
    token.space_after = end > 0;
    text.remove_prefix(end);
  }
  tokens = aligned;
}

}  // namespace

void Corpus::add(const Chunk& chunk, bool model_labelled) {
  Document document;
  read_conllu(chunk, document);
  std::string tag;
  for (const Sentence& sentence : document.sentences) {
    const std::vector<std::string> errors =
        tree_errors(document, sentence, chunk.source, single_root_);
    errors_.insert(errors_.end(), errors.begin(), errors.end());
    const bool broken =
        !errors.empty() && !tree_errors(document, sentence, chunk.source, false).empty();
    broken_ += broken;
    if (sentence.words == 0 || broken) continue;
    if (sentence.words > kMaxWholeWords) {
      throw InputError(chunk.source, document.line_of(sentence, kMaxWholeWords + 1),
                       too_many_words(kMaxWholeWords));
    }
    heads_.push_back(kNoHead);
    labels_.push_back(kNoLabel);
    rivals_.emplace_back();
    for (size_t word = sentence.first_word; word < sentence.end_word(); ++word) {
      const Analysis& columns = document.analyses[word];
      tag.assign(columns.upos).append("\t").append(columns.xpos).append("\t").append(columns.feats);
      ids_.push_back({forms_.add(columns.form), forms_.add(columns.lemma), tag_names_.add(tag)});
      const int head = heads_.emplace_back(document.heads[word]);
      const std::string_view label = document.labels[word];
      labels_.push_back(label.empty() || head == kNoHead ? kNoLabel : label_names_.add(label));
      if (label_names_.size() > kMaxClasses - 2) {
        throw InputError(
            chunk.source, document.line_of(sentence, word - sentence.first_word + 1),
            "over " + std::to_string(kMaxClasses - 2) + " labels; is DEPREL in column 8?");
      }
      rivals_.push_back(model_labelled ? read_rival(document.misc[word], head, sentence.words)
                                       : Rival{});
    }
    starts_.push_back(ids_.size());
    lines_.push_back(document.line_of(sentence, 1));
    surfaces_.push_back(read_surface(document, sentence));
    surfaces_.back().model_labelled = model_labelled;
  }
}

Corpus::Surface Corpus::read_surface(const Document& document, const Sentence& sentence) {
  Surface surface{};
  int covered = 0;  // words that have their token
  const auto add_token = [&](std::string_view form, std::string_view misc, int words) {
    const bool joined = item_value(misc, "SpaceAfter") == "No";
    surface.tokens.push_back({forms_.add(form), covered, words, !joined});
    covered += words;
  };
  const auto add_words_until = [&](int end) {
    while (covered < end) {
      const size_t word = sentence.first_word + covered;
      add_token(document.analyses[word].form, document.misc[word], 1);
    }
  };
  for (const NonWordLine& non_word : document.non_words_of(sentence)) {
    if (non_word.kind == NonWordLine::kComment) {
      const std::string_view note = trim(non_word.row.substr(1));
      surface.opens_paragraph |= starts_with(note, "newpar") || starts_with(note, "newdoc");
    } else if (non_word.kind == NonWordLine::kMultiword && non_word.words_before >= covered) {
      add_words_until(non_word.words_before);
      add_token(cell_of(non_word.row, kForm), cell_of(non_word.row, kMisc), non_word.words);
    }
  }
  add_words_until(sentence.words);
  align(sentence.text, forms_, surface.tokens);
  return surface;
}

Analysis Corpus::analysis(const Ids& word) const {
  std::string_view tag = tag_names_[word.tag];
  return {forms_[word.form], forms_[word.lemma], take_until(tag, '\t'), take_until(tag, '\t'), tag};
}

void Corpus::reserve_codes() {
  codes_.resize(ids_.size());
  predicted_.resize(ids_.size());
}

void Corpus::encode(const TaggerModel& model, Span<const int32_t> sentences, bool predicted) {
  Tagger tagger(model);
  std::vector<Analysis> words;
  for (const size_t sentence : sentences) {
    words.clear();
    for (const Ids& word : ids(sentence)) words.push_back(analysis(word));
    tagger.forget_lemmas();
    tagger.tag(words, {&(predicted ? predicted_ : codes_).at(starts_[sentence]), words.size()},
               predicted);
  }
}

Example Corpus::operator[](size_t sentence) const {
  const size_t start = starts_[sentence], words = length(sentence);
  const auto codes = [&](const std::vector<WordCode>& all) {
    return all.empty() ? Span<const WordCode>() : Span<const WordCode>(&all[start], words);
  };
  return {codes(codes_),
          codes(predicted_),
          {&heads_[start + sentence], words + 1},
          {&labels_[start + sentence], words + 1},
          {&rivals_[start + sentence], words + 1},
          is_model_labelled(sentence)};
}

Sample::Sample(const Corpus& corpus, std::vector<int32_t> sentences, bool predicted)
    : corpus_(corpus), sentences_(std::move(sentences)), predicted_(predicted) {
  for (const size_t sentence : sentences_) {
    if (sentence >= corpus.size()) throw std::out_of_range("no such sentence");
    if (corpus.ids(sentence).size() > kWindowWords)
      windows_[static_cast<int32_t>(sentence)] = cut_into_windows(corpus[sentence]);
  }
}

std::vector<Sample::Window> Sample::cut_into_windows(const Example& whole) {
  const size_t words = whole.heads.size() - 1, count = (words + kWindowWords - 1) / kWindowWords;
  std::vector<Window> windows;
  for (size_t number = 0; number < count; ++number) {
    const int first = words * number / count, last = words * (number + 1) / count;
    const auto inside = [&](int head) {
      return head == 0 ? 0 : head > first && head <= last ? head - first : kNoHead;
    };
    Window& window = windows.emplace_back(Window{size_t(first), {kNoHead}, {Rival{}}});
    for (int word = first + 1; word <= last; ++word) {
      const Rival rival = whole.rivals[word];
      window.heads.push_back(inside(whole.heads[word]));
      window.rivals.push_back({static_cast<int16_t>(inside(rival.head)), rival.percent});
    }
  }
  return windows;
}

std::vector<Example> Sample::examples() const {
  std::vector<Example> examples;
  for (const int32_t sentence : sentences_) {
    Example whole = corpus_[sentence];
    if (whole.words.empty()) throw std::logic_error("the corpus is not encoded");
    if (predicted_) whole.words = whole.predicted;
    const auto cut = windows_.find(sentence);
    if (cut == windows_.end()) {
      examples.push_back(whole);
      continue;
    }
    for (const auto& [first, heads, rivals] : cut->second) {
      const size_t words = heads.size() - 1;
      examples.push_back({whole.words.slice(first, words), whole.predicted.slice(first, words),
                          heads, whole.labels.slice(first, words + 1), rivals,
                          whole.model_labelled});
    }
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
