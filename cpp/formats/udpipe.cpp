#include "formats/udpipe.h"

#include <algorithm>
#include <charconv>

#include "text/rows.h"
#include "text/unicode.h"

namespace pydfs::udpipe {
namespace {

constexpr std::string_view kNoBreakSpaceBytes = "\u00A0";

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at; (at = text.find(from)) != text.npos; text.remove_prefix(at + from.size())) {
    result.append(text.substr(0, at)).append(to);
  }
  return result.append(text);
}

// A token of the text: either one word, or the row of a multiword token.
struct SurfaceToken {
  std::string_view form, misc;
  size_t first_word;
  const NonWordLine* multiword;
};

std::vector<SurfaceToken> surface_tokens(const Document& document, const Sentence& sentence) {
  std::vector<SurfaceToken> tokens;
  size_t word = sentence.first_word;
  const auto add_words_until = [&](size_t end) {
    for (; word < end; ++word) {
      tokens.push_back({document.analyses[word].form, document.misc[word], word, nullptr});
    }
  };
  for (const NonWordLine& non_word : document.non_words_of(sentence)) {
    const size_t start = sentence.first_word + non_word.words_before;
    if (non_word.kind != NonWordLine::kMultiword || start < word) continue;
    add_words_until(start);
    const std::string_view misc = cell_of(non_word.row, kMisc);
    tokens.push_back({cell_of(non_word.row, kForm), misc == "_" ? "" : misc, word, &non_word});
    word += non_word.words;
  }
  add_words_until(sentence.end_word());
  return tokens;
}

// Replaces each token's MISC with what `change` returns for the token.
template <class Change>
void change_token_misc(Document& document, Change change) {
  for (const Sentence& sentence : document.sentences) {
    for (const SurfaceToken& token : surface_tokens(document, sentence)) {
      const std::string misc = change(token);
      if (!token.multiword) {
        document.misc.set(token.first_word, document.store.keep(misc));
        continue;
      }
      std::string_view& row = document.non_words[token.multiword - document.non_words.data()].row;
      const std::string other_cells(row.substr(0, row.rfind('\t') + 1));
      row = document.store.keep(other_cells + (misc.empty() ? "_" : misc));
    }
  }
}

void append_misc_item(std::string_view item, std::string& misc) {
  misc.append(misc.empty() ? "" : "|").append(item);
}

// The reverse of `append_misc_value`. An unknown escape is kept as it is.
void append_unescaped(std::string_view value, std::string& out) {
  constexpr std::string_view kEscapeLetters = "strnp\\", kEscaped = " \t\r\n|\\";
  while (!value.empty()) {
    const bool is_escape = value.size() > 1 && value[0] == '\\';
    uint32_t code = 0;
    if (is_escape && kEscapeLetters.find(value[1]) != value.npos) {
      out += kEscaped[kEscapeLetters.find(value[1])];
      value.remove_prefix(2);
    } else if (is_escape && value[1] == 'u' && value.size() >= 6 &&
               std::from_chars(value.data() + 2, value.data() + 6, code, 16).ptr ==
                   value.data() + 6 &&
               (code < 0xD800 || code > 0xDFFF)) {
      append_char(code, out);
      value.remove_prefix(6);
    } else {
      out += value[0];
      value.remove_prefix(1);
    }
  }
}

bool starts_paragraph(const Document& document, const Sentence& sentence) {
  const auto is_mark = [](const NonWordLine& non_word) {
    if (non_word.kind != NonWordLine::kComment) return false;
    const std::string_view comment = trim(non_word.row.substr(1));
    const std::string_view name = comment.substr(0, comment.find_first_of(" \t="));
    return name == "newpar" || name == "newdoc";
  };
  const Span<const NonWordLine> non_words = document.non_words_of(sentence);
  return sentence.opens_paragraph || std::any_of(non_words.begin(), non_words.end(), is_mark);
}

template <class Write>
void write_sentences(const Document& document, bool paragraphs, std::string& out, Write write) {
  for (const Sentence& sentence : document.sentences) {
    if (paragraphs && sentence.first_word > 0 && starts_paragraph(document, sentence)) out += '\n';
    if (sentence.words > 0) write(sentence);
  }
}

}  // namespace

std::string first_column(std::string_view lines) {
  std::string column;
  while (!lines.empty()) {
    std::string_view line = trim(take_until(lines, '\n'));
    column.append(take_until(line, '\t')) += '\n';
  }
  return column;
}

void restore_spaces_in_words(Document& document) {
  const auto restore = [&](std::string_view& text) {
    if (text.find(kNoBreakSpaceBytes) == text.npos) return;
    text = document.store.keep(replace_all(text, kNoBreakSpaceBytes, " "));
  };
  for (Analysis& word : document.analyses) restore(word.form);
  for (Sentence& sentence : document.sentences) restore(sentence.text);
}

void mark_paragraphs(Document& document, std::string_view text, bool vertical) {
  size_t byte = 0;
  uint64_t character = 0;
  const auto line_breaks_until = [&](uint64_t end) {
    int count = 0;
    for (; character < end; ++character) count += next_char(text, byte).lower == '\n';
    return count;
  };
  for (size_t at = 1; at < document.sentences.size(); ++at) {
    Sentence& sentence = document.sentences[at];
    line_breaks_until(document.spans[sentence.first_word - 1].end);
    if (line_breaks_until(document.spans[sentence.first_word].start) > (vertical ? 2 : 1)) {
      sentence.opens_paragraph = document.sentences[0].opens_paragraph = true;
    }
  }
}

void remove_exact_spaces(Document& document) {
  change_token_misc(document, [](const SurfaceToken& token) {
    std::string misc;
    for (const std::string_view item : split(token.misc, "|")) {
      if (!starts_with(item, "Spaces")) append_misc_item(item, misc);
    }
    return misc;
  });
}

void add_token_ranges(Document& document) {
  change_token_misc(document, [&](const SurfaceToken& token) {
    const CharSpan span = document.spans[token.first_word];
    std::string misc(token.misc);
    append_misc_item("TokenRange=" + std::to_string(span.start) + ":" + std::to_string(span.end),
                     misc);
    return misc;
  });
}

void write_horizontal(const Document& document, bool paragraphs, std::string& out) {
  write_sentences(document, paragraphs, out, [&](const Sentence& sentence) {
    for (const Analysis& word : document.analyses_of(sentence)) {
      out.append(replace_all(word.form, " ", kNoBreakSpaceBytes)) += ' ';
    }
    out.back() = '\n';
  });
}

void write_vertical(const Document& document, bool paragraphs, std::string& out) {
  write_sentences(document, paragraphs, out, [&](const Sentence& sentence) {
    for (const Analysis& word : document.analyses_of(sentence)) out.append(word.form) += '\n';
    out += '\n';
  });
}

void write_plaintext(const Document& document, bool normalized, std::string& out) {
  // A default space is written only once another token follows it.
  bool space_is_due = false;
  write_sentences(document, normalized, out, [&](const Sentence& sentence) {
    for (const SurfaceToken& token : surface_tokens(document, sentence)) {
      const auto append_exact = [&](std::string_view key) {
        const std::string_view value = normalized ? "" : item_value(token.misc, key);
        append_unescaped(value, out);
        return !value.empty();
      };
      if (space_is_due) out += ' ';
      append_exact("SpacesBefore");
      if (!append_exact("SpacesInToken")) out += token.form;
      space_is_due = !append_exact("SpacesAfter") && item_value(token.misc, "SpaceAfter") != "No";
    }
    if (!normalized) return;
    out += '\n';
    space_is_due = false;
  });
}

}  // namespace pydfs::udpipe
