#include "pipeline/language_router.h"

#include "formats/metadata.h"

namespace pydfs {

Span<const Chunk> LanguageRouter::route_text(Span<const Chunk> chunks, const RunOptions& options,
                                             const InTurn& in_turn) {
  start(options);
  const bool by_line = options.text.lines() >= LineMode::kEnd;
  for (size_t at = 0; at < chunks.size(); ++at) {
    const Chunk& chunk = chunks[at];
    const std::string_view text = chunk.text;
    const std::optional<Language> stated = stated_by(chunk.record.get());
    if (chunk.has_one_language || stated) {
      add_unit({at, text.size(), true, stated}, chunk.sample.empty() ? text : chunk.sample);
      continue;
    }
    for (size_t first = 0, end = 0; first < text.size(); first = end) {
      end = next_paragraph(text, first, by_line);
      add_unit({at, end, false, {}}, text.substr(first, end - first));
    }
  }
  choose_languages(in_turn);

  pieces_.clear();
  for (size_t next = 0; next < units_.size();) {
    const size_t owner = units_[next].owner;
    const std::string_view code = code_of(*units_[next].language);
    const bool is_first = next == 0 || units_[next - 1].owner != owner;
    const size_t first = is_first ? 0 : units_[next - 1].end;
    while (next < units_.size() && units_[next].owner == owner &&
           code_of(*units_[next].language) == code) {
      ++next;
    }
    const std::string_view text = chunks[owner].text;
    const std::string_view part = text.substr(first, units_[next - 1].end - first);
    pieces_.push_back(is_first ? chunks[owner] : chunk_after(pieces_.back(), part));
    pieces_.back().text.resize(part.size());
    pieces_.back().is_last = chunks[owner].is_last && first + part.size() == text.size();
    pieces_.back().language = code;
  }
  return pieces_;
}

void LanguageRouter::route_sentences(Document& document, const RunOptions& options,
                                     const InTurn& in_turn) {
  start(options);
  for (size_t at = 0; at < document.sentences.size(); ++at) {
    const Sentence& sentence = document.sentences[at];
    if (sentence.words == 0 || (options.spare_given_trees && document.has_whole_tree(sentence)))
      continue;
    std::optional<Language> stated = chooser_.stated(sentence.language);
    if (!stated) stated = stated_by(sentence.record.get());
    text_.clear();
    for (const Analysis& word : document.analyses_of(sentence)) (text_ += word.form) += ' ';
    add_unit({at, 0, false, stated}, text_);
  }
  choose_languages(in_turn);
  for (const Unit& unit : units_) document.sentences[unit.owner].language = code_of(*unit.language);
}

void LanguageRouter::start(const RunOptions& options) {
  units_.clear();
  if (opening_ == options.opening) return;
  expected_ = chooser_.expected(chooser_.anticipate(options.opening));
  opening_ = options.opening;
}

std::optional<Language> LanguageRouter::stated_by(const Record* record) const {
  if (models_.language_field().empty()) return {};
  return chooser_.stated(meta_value(record, models_.language_field()));
}

void LanguageRouter::add_unit(Unit unit, std::string_view text) {
  const Language expected = unit.stands_alone ? chooser_.fallback() : expected_;
  if (!unit.language) unit.evidence = chooser_.weigh(text, expected, workspace_);
  units_.push_back(unit);
}

void LanguageRouter::choose_languages(const InTurn& in_turn) {
  bool any_leans = false;
  for (Unit& unit : units_) {
    if (!unit.language && unit.stands_alone) unit.language = chooser_.choose(unit.evidence, {});
    any_leans |= !unit.language;
  }
  if (!any_leans) return;
  in_turn(Carry::kChooseLanguages, [&](Carry& carry) {
    for (Unit& unit : units_) {
      if (unit.language) continue;
      unit.language = chooser_.choose(unit.evidence, carry.languages);
      carry.languages.add(*unit.language, unit.evidence.words);
    }
  });
}

std::string_view LanguageRouter::code_of(Language language) const {
  return chooser_.has_model(language) ? chooser_.identifier().code(language) : kUndetermined;
}

}  // namespace pydfs
