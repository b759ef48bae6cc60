// A pattern in Semgrex's syntax, such as `{lemma:sell}=v >obj {}=what`, once it has been read.
#pragma once

#include <climits>
#include <string>
#include <string_view>
#include <vector>

#include "search/fields.h"

namespace pydfs::search {

constexpr int kNone = -1;
constexpr size_t kMaxPatternBytes = 100'000, kMaxPatternParts = 300;

// A regular expression, or a value that Unicode can spell in several ways. Whoever runs the
// pattern decides which strings fit.
struct Expression {
  std::string text;
  bool literal;
  size_t character;  // where it starts in the pattern, from 1
};

// Something that is true or false of one word.
struct Test {
  enum Kind { kAll, kAny, kNot, kPresent, kEquals, kFits };

  Kind kind;
  std::vector<int> parts = {};  // earlier tests, for the first three kinds
  Field field = {};
  std::string value = {};
  int expression = kNone;
};

// Where to look for the next word, seen from this one.
enum class Way { kAnywhere, kDown, kUp, kDownOrUp, kSame, kNext, kSibling };
enum class Side { kEither, kBefore, kAfter };

struct Relation {
  Way way = Way::kAnywhere;
  Side side = Side::kEither;
  int least = 1, most = 1;  // arcs away for kDown and kUp; words away for kNext and kSibling
  int label = kNone;        // a test of the lower word of the last arc
};

// Something to find around a word.
struct Step {
  enum Kind { kLink, kAll, kAny, kNot, kMaybe };

  Kind kind;
  std::vector<int> parts = {};  // earlier steps; those of a link start from the word that it finds
  Relation relation = {};
  int test = kNone, node = kNone;
  bool refers_back = false;  // Some word in it has a name that another has too.
};

struct Pattern {
  // Throws InputError, which says what is wrong and at which character.
  explicit Pattern(std::string_view text);

  std::vector<Expression> expressions;
  std::vector<Test> tests;
  std::vector<Step> steps;         // The last is the whole pattern.
  std::vector<std::string> nodes;  // The name of each word of a match, which may be empty.
  bool needs_trees = false;

  // kNone if there is no such name.
  int node_named(std::string_view name) const;
};

}  // namespace pydfs::search
