#include "formats/conllu_writer.h"
#include "pipeline/engine.h"
#include "pipeline/format_1.h"

namespace pydfs {
namespace {

ParsedWord word_at(const Document& document, size_t at) {
  const Analysis& cells = document.analyses[at];
  ParsedWord word;
  word.form = cells.form, word.lemma = cells.known_lemma();
  word.upos = cells.upos, word.xpos = cells.xpos, word.feats = cells.feats;
  word.head = document.heads[at], word.deprel = document.labels[at];
  word.deps = document.deps[at];
  word.entity = document.entities[at];
  if (document.confidences[at] != kNoConfidence)
    word.confidence = document.confidences[at] / 1000.0;
  word.start_char = document.spans[at].start, word.end_char = document.spans[at].end;
  return word;
}

}  // namespace

TextParser::TextParser(const std::string& model_path, const Settings& settings) {
  try {
    engine_ = std::make_shared<Engine>(to_current_format(Archive::load(model_path)), settings);
  } catch (const ModelError& error) {
    throw ModelError(model_path + ": " + error.what());
  }
}

std::vector<ParsedSentence> TextParser::parse(std::string_view text) const {
  const Document document = engine_->parse_text(text);
  std::vector<ParsedSentence> sentences;
  for (const Sentence& sentence : document.sentences) {
    ParsedSentence& parsed = sentences.emplace_back();
    parsed.text = sentence.text;
    for (size_t at = sentence.first_word; at < sentence.end_word(); ++at)
      parsed.words.push_back(word_at(document, at));
  }
  return sentences;
}

std::string TextParser::to_conllu(std::string_view text) const {
  std::string conllu;
  write_conllu(engine_->parse_text(text), conllu);
  return conllu;
}

}  // namespace pydfs
