// Sentences as views of the CoNLL-U text that they were read from.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "base/span.h"
#include "base/strings.h"

namespace pydfs {

constexpr int kMaxWords = 100'000;  // in one sentence
// In one that is taken whole, not in windows: to learn from it, or to keep its heads.
constexpr int kMaxWholeWords = 5000;
constexpr int kNoHead = -1;

inline std::string too_many_words(int limit = kMaxWords) {
  return "the sentence has over " + std::to_string(limit) + " words; split it";
}

// The value in a row such as `# key = value`; empty for any other row.
inline std::string_view comment_value(std::string_view row, std::string_view key) {
  if (!starts_with(row, "#")) return {};
  return trim(take_until(row, '=').substr(1)) == key ? trim(row) : std::string_view();
}

enum Column { kId, kForm, kLemma, kUpos, kXpos, kFeats, kHead, kDeprel, kDeps, kMisc, kColumns };

// What the tagger reads and fills in. A column that is `_` is empty, except for the form.
struct Analysis {
  std::string_view form, lemma, upos, xpos, feats;

  // UPOS, or XPOS in a treebank that has only that.
  std::string_view coarse_tag() const { return upos.empty() ? xpos : upos; }
};

struct Word {
  const char* row;
  uint32_t starts[kColumns + 1];  // of each column, as if the row ended in a tab
  int head;
  size_t line;

  std::string_view raw(Column column) const {
    return {row + starts[column], starts[column + 1] - starts[column] - 1};
  }
  // The value without padding, and empty where it is `_`.
  std::string_view value(Column column) const {
    const std::string_view text = trim(raw(column));
    return text.size() == 1 && text[0] == '_' && column != kForm ? std::string_view() : text;
  }
  Analysis analysis() const {
    return {value(kForm), value(kLemma), value(kUpos), value(kXpos), value(kFeats)};
  }
};

// A word's row, or a comment, multiword token or empty node that is only passed on.
struct Row {
  std::string_view text;
  bool is_word;
  size_t line;
};

struct Sentence {
  Span<const Row> rows;
  Span<const Word> words;  // empty for a block of comments alone
  size_t line;             // of its first row
};

struct Document {
  std::vector<Sentence> sentences;
  std::vector<Row> rows;
  std::vector<Word> words;
  std::deque<std::string> repaired_rows;
};

}  // namespace pydfs
