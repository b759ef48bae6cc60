#include "train/corpus.h"

#include <algorithm>
#include <stdexcept>

#include "base/hash.h"
#include "parse/label_set.h"
#include "text/tree_faults.h"

namespace pydfs {

void Corpus::add(const Chunk& chunk) {
  Document document;
  read_conllu(chunk, document);
  for (const Sentence& sentence : document.sentences) {
    const std::vector<std::string> faults = tree_faults(sentence, chunk.source, single_root_);
    faults_.insert(faults_.end(), faults.begin(), faults.end());
    const bool broken = !faults.empty() && !tree_faults(sentence, chunk.source, false).empty();
    broken_ += broken;
    if (sentence.words.empty() || broken) continue;
    heads_.push_back(kNoHead);
    labels_.push_back(kNoLabel);
    for (const Word& word : sentence.words) {
      codes_.push_back(encoder_.encode(word));
      tag_names_.try_emplace(codes_.back().atoms[kAtomUpos], coarse_tag(word));
      heads_.push_back(word.head);
      labels_.push_back(label_id(word, chunk));
    }
    starts_.push_back(codes_.size());
    lines_.push_back(sentence.words[0].line);
  }
}

int Corpus::label_id(const Word& word, const Chunk& chunk) {
  const std::string_view name = word.value(kDeprel);
  if (name.empty() || word.head == kNoHead) return kNoLabel;
  if (const auto found = label_ids_.find(name); found != label_ids_.end()) return found->second;
  if (label_names_.size() == kMaxLabels) {
    throw InputError(chunk.source, word.line,
                     "over " + std::to_string(kMaxLabels) + " labels; is DEPREL in column 8?");
  }
  label_names_.emplace_back(name);
  return label_ids_[std::string(name)] = static_cast<int>(label_names_.size()) - 1;
}

Example Corpus::operator[](size_t sentence) const {
  const size_t start = starts_[sentence], words = starts_[sentence + 1] - start;
  return {{&codes_[start], words},
          {&heads_[start + sentence], words + 1},
          {&labels_[start + sentence], words + 1}};
}

Sample::Sample(const Corpus& corpus, Span<const int32_t> sentences) : corpus_(corpus) {
  for (const size_t sentence : sentences) {
    if (sentence >= corpus.size()) throw std::out_of_range("no such sentence");
    examples_.push_back(corpus[sentence]);
  }
}

std::vector<int> Sample::label_places(const std::vector<std::string_view>& labels) const {
  std::vector<int> places;
  for (const std::string& name : corpus_.label_names()) {
    const auto found = std::find(labels.begin(), labels.end(), name);
    places.push_back(found == labels.end() ? kNoLabel : static_cast<int>(found - labels.begin()));
  }
  return places;
}

}  // namespace pydfs
