#include "annotate/text_reader.h"

#include <algorithm>

#include "text/unicode.h"

namespace pydfs {
namespace {

void end_row(std::string_view form, bool space_after, std::string& out) {
  out += '\t';
  out += form;
  out += space_after ? std::string_view("\t_\t_\t_\t_\t_\t_\t_\t_\n")
                     : std::string_view("\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n");
}

bool ends_sentence(const Token& token) { return token.after != Break::kToken; }

}  // namespace

size_t TextReader::read(const Chunk& chunk) {
  if (const size_t at = find_invalid_utf8(chunk.text); at != chunk.text.npos)
    chunk.fail(at, kNotUtf8);
  if (chunk.format == Format::kText) {
    tokenizer_.tokenize(chunk.text, tokens_);
  } else {
    read_given_tokens(chunk, tokens_);
  }
  return std::count_if(tokens_.begin(), tokens_.end(), ends_sentence);
}

size_t TextReader::write_token(std::string_view form, bool may_expand, bool space_after, int& id,
                               std::string& out) {
  append_number(id, out);
  if (!may_expand || !tokenizer_.expand(form, words_)) {
    end_row(form, space_after, out);
    ++id;
    return 1;
  }
  const size_t count = std::count(words_.begin(), words_.end(), '\t') + 1;
  append_number(id + count - 1, out += '-');
  end_row(form, space_after, out);
  for (std::string_view rest = words_; !rest.empty(); ++id) {
    append_number(id, out);
    end_row(take_until(rest, '\t'), true, out);
  }
  return count;
}

void TextReader::write(const Chunk& chunk, uint64_t first_id, std::string& out,
                       std::vector<CharSpan>* spans) {
  const std::string_view text = chunk.text;
  const auto form = [&](const Token& token) {
    return text.substr(token.start, token.end - token.start);
  };
  const bool raw = chunk.format == Format::kText;
  bool opens_paragraph = raw && chunk.opens_paragraph;
  uint64_t chars = chunk.first_char;
  size_t counted = 0;
  const auto char_at = [&](size_t byte) {
    chars += count_chars(text.substr(counted, byte - counted));
    counted = byte;
    return chars;
  };
  for (auto first = tokens_.begin(); first != tokens_.end();) {
    const auto end = std::find_if(first, tokens_.end(), ends_sentence) + 1;
    append_number(first_id++, out += opens_paragraph ? "# newpar\n# sent_id = " : "# sent_id = ");
    out += "\n# text = ";
    for (auto token = first; token != end; ++token) {
      out += form(*token);
      if (token->space_after && token + 1 != end) out += ' ';
    }
    out += '\n';
    for (int id = 1; first != end; ++first) {
      const size_t words = write_token(form(*first), raw, first->space_after, id, out);
      if (spans) spans->insert(spans->end(), words, {char_at(first->start), char_at(first->end)});
    }
    out += '\n';
    opens_paragraph = end[-1].after == Break::kParagraph;
  }
}

}  // namespace pydfs
