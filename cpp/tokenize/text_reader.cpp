#include "tokenize/text_reader.h"

#include <algorithm>

#include "formats/plain_text.h"
#include "text/rows.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr std::string_view kByteOrderMark = "\uFEFF";

std::string_view form_of(std::string_view source, const Token& token) {
  return {source.data() + token.start, token.end - token.start};
}

// A word that a line break divides, without that break and the spaces around it.
std::string without_line_breaks(std::string_view word) {
  std::string joined;
  for (const std::string_view line : split(word, "\r\n")) joined += trim(line);
  return joined;
}

// Nothing or one space lies between it and the next token.
bool has_plain_gap(std::string_view source, const Token& token) {
  return ((&token)[1].start - token.end == token.space_after) &
         (!token.space_after | (source[token.end] == ' '));
}

bool has_plain_gaps(std::string_view source, Span<const Token> tokens) {
  bool plain = true;
  for (size_t at = 0; at + 1 < tokens.size(); ++at) plain &= has_plain_gap(source, tokens[at]);
  return plain;
}

// How much of a gap is the next paragraph's indent, which may lie in another chunk.
size_t indent_in(std::string_view gap) {
  const size_t last = gap.rfind('\n');
  return last != gap.npos && gap.find('\n') != last ? gap.size() - last - 1 : 0;
}

}  // namespace

void TextReader::read(const Chunk& chunk, Document& document, const TextOptions& options) {
  if (const size_t at = find_invalid_utf8(chunk.text); at != chunk.text.npos)
    chunk.fail(at, kNotUtf8);
  if (chunk.format == Format::kText) {
    tokenizer_.tokenize(chunk.text, tokens_, options);
  } else {
    read_given_tokens(chunk, tokens_);
  }
  counted_bytes_ = 0, counted_chars_ = chunk.first_char;
  bool opens_paragraph = chunk.format == Format::kText && chunk.opens_paragraph;
  for (size_t first = 0, last = 0; last < tokens_.size(); ++last) {
    if (tokens_[last].after == Break::kToken) continue;
    add_sentence(chunk, {&tokens_[first], last + 1 - first}, document);
    document.sentences.back().opens_paragraph = opens_paragraph;
    document.sentences.back().opens_record = chunk.opens_record && first == 0;
    opens_paragraph = tokens_[last].after == Break::kParagraph;
    first = last + 1;
  }
  document.heads.resize(document.words(), kNoHead);
  document.labels.resize(document.words());
}

void TextReader::add_sentence(const Chunk& chunk, Span<const Token> tokens, Document& document) {
  const std::string_view source = chunk.text;
  Sentence& sentence = document.sentences.emplace_back();
  sentence.first_word = document.words(), sentence.first_non_word = document.non_words.size();
  sentence.has_own_comments = false;
  sentence.record = chunk.record;
  sentence.language = chunk.language;
  const std::string_view written =
      source.substr(tokens[0].start, tokens.end()[-1].end - tokens[0].start);
  const bool is_wrapped = chunk.format == Format::kText && tokenizer_.joins_lines() &&
                          written.find('\n') != written.npos;
  sentence.text =
      is_wrapped || !has_plain_gaps(source, tokens) ? text_of(source, tokens, document) : written;

  const size_t bytes = tokens.end()[-1].end - counted_bytes_;
  const bool ascii = count_chars(source.substr(counted_bytes_, bytes)) == bytes;
  const auto char_at = [&](size_t byte) {
    const std::string_view passed(source.data() + counted_bytes_, byte - counted_bytes_);
    counted_bytes_ = byte;
    return counted_chars_ += ascii ? passed.size() : count_chars(passed);
  };
  for (const Token& token : tokens) tokenizer_.prefetch(form_of(source, token));
  for (const Token& token : tokens) {
    std::string_view form = form_of(source, token);
    std::string_view misc(kNoSpaceAfter.data(), kNoSpaceAfter.size() * !token.space_after);
    const bool is_inner = &token != tokens.begin() && &token + 1 != tokens.end();
    if (chunk.format == Format::kText && !(is_inner && has_plain_gap(source, token)))
      misc = describe_spaces(chunk, token, document);
    if (is_wrapped && form.find('\n') != form.npos) {
      scratch_.assign(misc).append(misc.empty() ? "" : "|").append("SpacesInToken=");
      append_misc_value(form, scratch_);
      misc = document.store.keep(scratch_);
      form = document.store.keep(without_line_breaks(form));
    }
    const CharSpan span{char_at(token.start), char_at(token.end)};
    size_t word = document.words();
    if (chunk.format == Format::kText && !token.one_word && tokenizer_.expand(form, words_)) {
      add_multiword(form, misc, document);
      for (; word < document.words(); ++word) document.spans.set(word, span);
      continue;
    }
    document.analyses.emplace_back().form = form;
    document.misc.set(word, misc);
    document.spans.set(word, span);
  }
  sentence.words = document.words() - sentence.first_word;
  sentence.non_words = document.non_words.size() - sentence.first_non_word;
}

// A word's MISC, with all that it takes to rebuild the text around it.
std::string_view TextReader::describe_spaces(const Chunk& chunk, const Token& token,
                                             Document& document) {
  const std::string_view source = chunk.text;
  const bool is_first = &token == &tokens_.front(), is_last = &token == &tokens_.back();
  const size_t from = is_first ? 0 : (&token)[-1].end;
  std::string_view before = source.substr(from, token.start - from);
  std::string_view after =
      source.substr(token.end, is_last ? source.npos : (&token)[1].start - token.end);
  if (!is_first) before.remove_prefix(before.size() - indent_in(before));
  if (is_first && chunk.first_char == 0 && starts_with(before, kByteOrderMark))
    before.remove_prefix(kByteOrderMark.size());
  if (!is_last) after.remove_suffix(indent_in(after));

  scratch_.clear();
  const auto add = [&](std::string_view key, std::string_view spaces) {
    append_misc_value(spaces, scratch_.append(scratch_.empty() ? "" : "|").append(key));
  };
  // The end of a text needs no mark, and the validator allows none before a new document.
  const bool ends_text = is_last && chunk.is_last;
  if (!token.space_after || (after.empty() && !ends_text)) add(kNoSpaceAfter, {});
  if (!after.empty() && (after != " " || ends_text)) add("SpacesAfter=", after);
  if (!before.empty()) add("SpacesBefore=", before);
  return scratch_.empty() ? std::string_view() : document.store.keep(scratch_);
}

void TextReader::add_multiword(std::string_view form, std::string_view misc, Document& document) {
  const size_t first = document.words();
  for (std::string_view rest = document.store.keep(words_); !rest.empty();) {
    document.analyses.emplace_back().form = take_until(rest, '\t');
  }
  const int before = first - document.sentences.back().first_word, words = document.words() - first;
  scratch_.clear();
  append_number(before + 1, scratch_);
  append_number(before + words, scratch_ += '-');
  scratch_.append("\t").append(form).append("\t_\t_\t_\t_\t_\t_\t_\t");
  scratch_.append(misc.empty() ? "_" : misc);
  document.non_words.push_back(
      {NonWordLine::kMultiword, before, words, document.store.keep(scratch_)});
}

// The sentence's text, with one space for each gap.
std::string_view TextReader::text_of(std::string_view source, Span<const Token> tokens,
                                     Document& document) {
  scratch_.clear();
  for (const Token& token : tokens) {
    const std::string_view form = form_of(source, token);
    scratch_ += form.find('\n') == form.npos ? form : std::string_view(without_line_breaks(form));
    if (token.space_after && &token + 1 != tokens.end()) scratch_ += ' ';
  }
  return document.store.keep(scratch_);
}

void number_sentences(Document& document, uint64_t first) {
  std::string id;
  for (Sentence& sentence : document.sentences) {
    if (sentence.has_own_comments) continue;
    const Record* record = sentence.record.get();
    const bool own_numbers = record && record->own_numbers;
    if (own_numbers && sentence.opens_record) first = 1;
    id = record ? std::string_view(record->id_prefix) : "";
    append_number(first++, id);
    if (sentence.id.empty()) sentence.id = document.store.keep(id);
  }
}

}  // namespace pydfs
