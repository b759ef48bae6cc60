// The public C++ interface. It needs no other header of the project.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace pydfs {

// The options of `pydfs parse`, under the same names.
struct Settings {
  std::string selection = "dynamic";
  double max_loss = 0.2;
  bool confidence = false, keep_heads = false, retag = false, entities = false;
  std::string lines = "auto";
  std::vector<std::string> abbreviations = {};
  std::vector<std::array<std::string, 3>> lexicon = {};  // Each is a form, its lemma and its UPOS.
  bool enhanced = false;
};

// A column with no value is empty.
struct ParsedWord {
  std::string form, lemma, upos, xpos, feats;
  int head = 0;  // counted from 1 in the sentence; 0 is the root
  std::string deprel;
  std::string deps;                       // the enhanced arcs into it, with `Settings::enhanced`
  std::string entity;                     // such as B-PER, with `Settings::entities`
  double confidence = -1;                 // in its head, with `Settings::confidence`
  uint64_t start_char = 0, end_char = 0;  // of its token, in code points
};

struct ParsedSentence {
  std::string text;
  std::vector<ParsedWord> words;
};

class Engine;

// A model with its settings. Copies are cheap, and threads may share one. Bad text or a bad model
// throws std::runtime_error, and bad settings std::invalid_argument.
class TextParser {
 public:
  explicit TextParser(const std::string& model_path, const Settings& settings = {});

  // Both take raw text in UTF-8.
  std::vector<ParsedSentence> parse(std::string_view text) const;
  std::string to_conllu(std::string_view text) const;

 private:
  std::shared_ptr<const Engine> engine_;
};

}  // namespace pydfs
