#include "search/fields.h"

#include <utility>

#include "base/error.h"
#include "formats/conllu_writer.h"

namespace pydfs::search {
namespace {

// CoNLL-U's names come first, in the order of its columns, then those of CoreNLP and Stanza.
constexpr std::pair<std::string_view, Column> kNames[] = {
    {"id", kId},       {"form", kForm}, {"lemma", kLemma},         {"upos", kUpos}, {"xpos", kXpos},
    {"feats", kFeats}, {"head", kHead}, {"deprel", kDeprel},       {"deps", kDeps}, {"misc", kMisc},
    {"idx", kId},      {"index", kId},  {"word", kForm},           {"text", kForm}, {"cpos", kUpos},
    {"pos", kXpos},    {"tag", kXpos},  {"morphofeatures", kFeats}};

bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }

std::string_view digits_of(int number, std::string& scratch) {
  scratch.clear();
  if (number >= 0) append_number(number, scratch);
  return scratch;
}

std::string_view cell(Column column, const Document& document, size_t word, int id,
                      std::string& scratch) {
  const Analysis& cells = document.analyses[word];
  switch (column) {
    case kId:
      return digits_of(id, scratch);
    case kForm:
      return cells.form;
    case kLemma:
      return cells.known_lemma();
    case kUpos:
      return cells.upos;
    case kXpos:
      return cells.xpos;
    case kFeats:
      return cells.feats;
    case kHead:
      return digits_of(document.heads[word], scratch);
    case kDeprel:
      return document.labels[word];
    case kDeps:
      return document.deps[word];
    default:
      return whole_misc(document, word, scratch);
  }
}

}  // namespace

std::optional<Field> field_named(std::string_view name) {
  std::string lower(name);
  for (char& letter : lower) letter += is_capital(letter) ? 'a' - 'A' : 0;
  for (const auto& [known, column] : kNames) {
    if (lower == known) return Field{column};
  }
  if (lower == "ner") return Field{kMisc, "NE", true};
  if (!name.empty() && is_capital(name[0])) return Field{kFeats, std::string(name)};
  return {};
}

std::string unknown_field(std::string_view name) {
  return quote(name) +
         " is not a column; use id, form, lemma, upos, xpos, feats, head, deprel, deps, misc, ner "
         "or a feature such as Number";
}

std::string_view column_name(const Field& field) {
  return field.entity ? "ner" : kNames[field.column].first;
}

std::string_view value_of(const Field& field, const Document& document, const Sentence& sentence,
                          int id, std::string& scratch) {
  std::string_view value = cell(field.column, document, sentence.first_word + id - 1, id, scratch);
  if (!field.key.empty()) value = item_value(value, field.key);
  if (!field.entity) return value;
  return value.empty() ? "O" : value.substr(value.size() > 2 && value[1] == '-' ? 2 : 0);
}

}  // namespace pydfs::search
