// A pattern in Semgrex's syntax, such as `{lemma:sell}=v >obj {}=what`, parsed into tests and
// steps.
#pragma once

#include <climits>
#include <string>
#include <string_view>
#include <vector>

#include "search/fields.h"

namespace pydfs::search {

constexpr size_t kMaxPatternBytes = 100'000, kMaxPatternParts = 300;

// A regular expression, or a literal that needs Unicode normalization. The caller supplies the
// function that matches strings against it.
struct Expression {
  std::string text;
  bool literal;
  size_t character;  // where it starts in the pattern, from 1
};

// A value that the pattern compares a field with, so that a caller can check it against a tagset.
struct Condition {
  Field field;
  Expression value;
};

// A predicate on one word.
struct Test {
  enum Kind { kAll, kAny, kNot, kPresent, kEquals, kMatches };

  Kind kind;
  std::vector<int> parts = {};  // earlier tests, for the first three kinds
  Field field = {};
  std::string value = {};
  int expression = kNone;
};

// The direction in which a relation leads from a word.
enum class Direction { kAnywhere, kDown, kUp, kDownOrUp, kSame, kNext, kSibling };
enum class Side { kEither, kBefore, kAfter };

struct Relation {
  Direction direction = Direction::kAnywhere;
  Side side = Side::kEither;
  int least = 1, most = 1;  // arcs away for kDown and kUp; words away for kNext and kSibling
  int label = kNone;        // a test of the lower word of the last arc
};

// A relation to another word, or a logical combination of relations.
struct Step {
  enum Kind { kLink, kAll, kAny, kNot, kOptional };

  Kind kind;
  std::vector<int> parts = {};  // earlier steps; those of a link start from the word that it finds
  Relation relation = {};
  int test = kNone, node = kNone;
  bool refers_back = false;  // It uses a node name that occurs more than once.
};

struct Pattern {
  // Throws InputError, which says what is wrong and at which character.
  explicit Pattern(std::string_view text);

  std::vector<Expression> expressions;
  std::vector<Condition> conditions;
  std::vector<Test> tests;
  std::vector<Step> steps;         // The last is the whole pattern.
  std::vector<std::string> nodes;  // The name of each word of a match, which may be empty.
  bool needs_trees = false;
  bool enhanced = false;  // Relations follow DEPS, and not HEAD. The caller sets this.

  // Returns kNone if there is no such name.
  int node_named(std::string_view name) const;
};

}  // namespace pydfs::search
