#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "features/encoder.h"
#include "text/conllu_reader.h"

namespace pydfs {

constexpr int kNoLabel = -1;

// One sentence. Heads and labels count from entry 1, and may be kNoHead and kNoLabel.
struct Example {
  Span<const WordCode> words;
  Span<const int> heads, labels;

  int size() const { return static_cast<int>(words.size()); }
};

// Annotated sentences, encoded once for all the passes of training.
class Corpus {
 public:
  explicit Corpus(bool single_root) : single_root_(single_root) {}

  // Throws InputError for malformed text. Faults in trees go to `faults`.
  void add(const Chunk& chunk);

  size_t size() const { return starts_.size() - 1; }
  Example operator[](size_t sentence) const;
  bool single_root() const { return single_root_; }
  const std::vector<std::string>& faults() const { return faults_; }
  // Sentences left out for a cycle or a bad head; those with several roots are kept.
  size_t broken() const { return broken_; }
  const std::vector<std::string>& label_names() const { return label_names_; }
  const std::string& tag_name(uint32_t hash) const { return tag_names_.at(hash); }
  // The line of each sentence's first word.
  const std::vector<size_t>& lines() const { return lines_; }

 private:
  int label_id(const Word& word, const Chunk& chunk);

  bool single_root_;
  size_t broken_ = 0;
  Encoder encoder_;
  std::vector<size_t> starts_{0}, lines_;
  std::vector<WordCode> codes_;
  std::vector<int> heads_, labels_;
  std::vector<std::string> faults_, label_names_;
  std::map<std::string, int, std::less<>> label_ids_;
  std::unordered_map<uint32_t, std::string> tag_names_;
};

// Some sentences of a corpus, such as one side of a held-out split.
class Sample {
 public:
  Sample(const Corpus& corpus, Span<const int32_t> sentences);

  const Corpus& corpus() const { return corpus_; }
  const std::vector<Example>& examples() const { return examples_; }
  // The place among `labels` of each label of the corpus, or kNoLabel.
  std::vector<int> label_places(const std::vector<std::string_view>& labels) const;

 private:
  const Corpus& corpus_;
  std::vector<Example> examples_;
};

}  // namespace pydfs
