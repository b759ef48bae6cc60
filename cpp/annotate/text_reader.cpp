#include "annotate/text_reader.h"

#include <algorithm>

#include "text/rows.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

std::string_view form_of(std::string_view source, const Token& token) {
  return {source.data() + token.start, token.end - token.start};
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
  sentence.first_word = document.words(), sentence.first_aside = document.asides.size();
  sentence.has_own_comments = false;
  sentence.record = chunk.record;
  sentence.text = text_of(source, tokens, document);

  const size_t bytes = tokens.end()[-1].end - counted_bytes_;
  const bool ascii = count_chars(source.substr(counted_bytes_, bytes)) == bytes;
  const auto char_at = [&](size_t byte) {
    const std::string_view passed(source.data() + counted_bytes_, byte - counted_bytes_);
    counted_bytes_ = byte;
    return counted_chars_ += ascii ? passed.size() : count_chars(passed);
  };
  for (const Token& token : tokens) {
    const std::string_view form = form_of(source, token);
    const std::string_view misc(kNoSpaceAfter.data(), kNoSpaceAfter.size() * !token.space_after);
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
  sentence.asides = document.asides.size() - sentence.first_aside;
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
  document.asides.push_back({Aside::kMultiword, before, words, document.store.keep(scratch_)});
}

// With one space for each gap.
std::string_view TextReader::text_of(std::string_view source, Span<const Token> tokens,
                                     Document& document) {
  bool plain = true;
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    const Token& token = tokens[at];
    plain &= (tokens[at + 1].start - token.end == token.space_after) &
             (!token.space_after | (source[token.end] == ' '));
  }
  if (plain) return source.substr(tokens[0].start, tokens.end()[-1].end - tokens[0].start);
  scratch_.clear();
  for (const Token& token : tokens) {
    scratch_ += form_of(source, token);
    if (token.space_after && &token + 1 != tokens.end()) scratch_ += ' ';
  }
  return document.store.keep(scratch_);
}

void number_sentences(Document& document, uint64_t first) {
  std::string id;
  for (Sentence& sentence : document.sentences) {
    if (sentence.has_own_comments || !sentence.id.empty()) continue;
    const Record* record = sentence.record.get();
    const bool own_numbers = record && record->own_numbers;
    if (own_numbers && sentence.opens_record) first = 1;
    id = record ? std::string_view(record->id_prefix) : "";
    append_number(first++, id);
    sentence.id = document.store.keep(id);
  }
}

}  // namespace pydfs
