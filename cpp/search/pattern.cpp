#include "search/pattern.h"

#include <algorithm>

#include "base/error.h"
#include "text/unicode.h"

namespace pydfs::search {
namespace {

constexpr int kMaxDepth = 50;
constexpr std::string_view kSpaces = " \t\r\n";
// These characters end a name, a label or a value that is not between slashes.
constexpr std::string_view kDelimiters = " \t\r\n()[]{}<>/|@!#%&=?~,:;+.$-";

// A longer symbol is listed before its prefixes.
constexpr std::pair<std::string_view, Relation> kRelations[] = {
    {">++", {Direction::kDown, Side::kAfter}},
    {">--", {Direction::kDown, Side::kBefore}},
    {"<++", {Direction::kUp, Side::kAfter}},
    {"<--", {Direction::kUp, Side::kBefore}},
    {">>", {Direction::kDown, Side::kEither, 1, INT_MAX}},
    {"<<", {Direction::kUp, Side::kEither, 1, INT_MAX}},
    {"<>", {Direction::kDownOrUp}},
    {">", {Direction::kDown}},
    {"<", {Direction::kUp}},
    {"==", {Direction::kSame}},
    {"..", {Direction::kNext, Side::kAfter, 1, INT_MAX}},
    {"--", {Direction::kNext, Side::kBefore, 1, INT_MAX}},
    {".", {Direction::kNext, Side::kAfter}},
    {"-", {Direction::kNext, Side::kBefore}},
    {"$++", {Direction::kSibling, Side::kAfter, 1, INT_MAX}},
    {"$--", {Direction::kSibling, Side::kBefore, 1, INT_MAX}},
    {"$+", {Direction::kSibling, Side::kAfter}},
    {"$-", {Direction::kSibling, Side::kBefore}}};

// These parts of Semgrex are refused by name.
constexpr std::pair<std::string_view, std::string_view> kUnsupported[] = {
    {"@", "alignment"},
    {"::", "uniq or sort"},
    {"~", "a named relation"},
    {"#", "an empty node or a variable group"},
    {"(?", "a block with flags"}};

class Reader {
 public:
  Reader(std::string_view text, Pattern& pattern) : text_(text), pattern_(pattern) {}

  void read() {
    if (text_.size() > kMaxPatternBytes) {
      fail(0, "it is over " + std::to_string(kMaxPatternBytes) + " bytes long");
    }
    if (const size_t at = find_invalid_utf8(text_); at != text_.npos) fail(at, "not UTF-8");
    std::vector<int> parts;
    do parts.push_back(add(with_relations(Relation())));
    while (!next_is("::") && accept(":"));
    if (!at_end()) unexpected("a relation such as > or <");
    add(Step{Step::kAll, parts});
    mark_references();
  }

 private:
  size_t character(size_t at) const { return count_chars(text_.substr(0, at)) + 1; }

  [[noreturn]] void fail(size_t at, const std::string& cause) const {
    throw InputError("pattern, character " + std::to_string(character(at)) + ": " + cause);
  }

  [[noreturn]] void unexpected(const std::string& wanted) {
    if (at_end()) fail(at_, "it ends where " + wanted + " should come");
    for (const auto& [symbol, name] : kUnsupported) {
      if (next_is(symbol))
        fail(at_, quote(symbol) + " (" + std::string(name) + ") is not supported");
    }
    const size_t size = std::max<size_t>(text_.find_first_of(kDelimiters, at_) - at_, 1);
    fail(at_, "found " + quote(text_.substr(at_, size)) + " where " + wanted + " should come");
  }

  bool at_end() {
    at_ = std::min(text_.find_first_not_of(kSpaces, at_), text_.size());
    return at_ == text_.size();
  }
  bool next_is(std::string_view symbol) {
    return !at_end() && starts_with(text_.substr(at_), symbol);
  }
  bool accept(std::string_view symbol) { return next_is(symbol) && (at_ += symbol.size(), true); }
  void expect(std::string_view symbol) {
    if (!accept(symbol)) unexpected(quote(symbol));
  }

  // Reads up to the next delimiter that is not listed in `also`.
  std::string_view word(std::string_view also = {}) {
    at_end();
    const size_t start = at_;
    while (at_ < text_.size() && (kDelimiters.find(text_[at_]) == kDelimiters.npos ||
                                  also.find(text_[at_]) != also.npos)) {
      ++at_;
    }
    return text_.substr(start, at_ - start);
  }

  template <class Part>
  int add_to(std::vector<Part>& parts, Part part) {
    if (pattern_.tests.size() + pattern_.steps.size() == kMaxPatternParts) {
      fail(at_, "it has over " + std::to_string(kMaxPatternParts) +
                    " parts; a list of words can be one regular expression");
    }
    parts.push_back(std::move(part));
    return static_cast<int>(parts.size()) - 1;
  }
  int add(Test test) { return add_to(pattern_.tests, std::move(test)); }
  int add(Step step) { return add_to(pattern_.steps, std::move(step)); }
  template <class Part>
  int joined(typename Part::Kind kind, const std::vector<int>& parts) {
    return parts.size() == 1 ? parts[0] : add(Part{kind, parts});
  }

  template <class Read>
  auto bracketed(std::string_view close, Read read) {
    if (++depth_ > kMaxDepth) fail(at_, "over " + std::to_string(kMaxDepth) + " brackets are open");
    auto inside = read();
    expect(close);
    --depth_;
    return inside;
  }

  int add(Expression expression) {
    pattern_.expressions.push_back(std::move(expression));
    return static_cast<int>(pattern_.expressions.size()) - 1;
  }

  // Reads the text between slashes.
  Expression regular_expression() {
    const size_t start = at_++;
    while (at_ < text_.size() && text_[at_] != '/') at_ += text_[at_] == '\\' ? 2 : 1;
    if (at_ >= text_.size()) fail(start, "the regular expression has no closing '/'");
    return {std::string(text_.substr(start + 1, at_++ - start - 1)), false, character(start)};
  }

  Expression any_value(size_t character) const { return {".*", false, character}; }

  int matches(const Field& field, Expression value) {
    return add(Test{Test::kMatches, {}, field, {}, add(std::move(value))});
  }

  int present(const Field& field) {
    if (field.key_expression != kNone) return matches(field, any_value(character(at_)));
    return add(Test{Test::kPresent, {}, field});
  }

  int absent(const Field& field) { return add(Test{Test::kNot, {present(field)}}); }

  int value(const Field& field) {
    if (next_is("/")) {
      const Expression found = regular_expression();
      const bool is_empty = found.text.empty();
      pattern_.conditions.push_back({field, is_empty ? any_value(found.character) : found});
      return is_empty ? absent(field) : matches(field, found);
    }
    const size_t start = character(at_);
    const std::string text(word(field.column == kDeprel ? ":-$" : "-$"));
    if (text.empty()) unexpected("a value or a /regular expression/");
    const Expression literal{text, true, start};
    pattern_.conditions.push_back({field, text == "__" ? any_value(start) : literal});
    if (text == "__") return present(field);
    const bool is_ascii = count_chars(text) == text.size();
    if (!is_ascii || field.key_expression != kNone) return matches(field, literal);
    return add(Test{Test::kEquals, {}, field, text});
  }

  // Reads what follows a field's name, such as `:sell`, `!:/be|have/` or `:{Tense:Past}`.
  int comparison(const Field& field) {
    if (accept("!:")) return add(Test{Test::kNot, {value(field)}});
    if (accept("?:")) return add(Test{Test::kAny, {absent(field), value(field)}});
    expect(":");
    const bool has_items = field.column == kFeats || field.column == kMisc;
    if (!has_items || !field.is_whole_column() || !accept("{")) return value(field);
    return attributes([&] { return comparison(item_of(field.column)); });
  }

  std::string_view key() {
    const std::string_view name = word("[]");
    if (name.empty()) unexpected("the name of a column or a feature");
    return name;
  }

  // The key of an item is a name, a regular expression, or `__` for any key.
  Field item_of(Column column) {
    if (next_is("/")) return {column, "", false, add(regular_expression())};
    const size_t start = character(at_);
    const std::string_view name = key();
    if (name == "__") return {column, "", false, add(any_value(start))};
    return {column, std::string(name)};
  }

  int attribute() {
    if (accept("$")) {
      pattern_.needs_trees = true;
      const Field head{kHead};
      return add(Test{Test::kEquals, {}, head, "0"});
    }
    const std::string_view name = key();
    const std::optional<Field> field = field_named(name);
    if (!field) fail(at_ - name.size(), unknown_field(name));
    pattern_.needs_trees |= field->column == kHead || field->column == kDeprel;
    return comparison(*field);
  }

  // Reads the attributes after `{`, and the closing brace.
  template <class Read>
  int attributes(Read read) {
    std::vector<int> parts;
    while (!accept("}")) {
      if (at_end()) unexpected("'}'");
      parts.push_back(read());
      if (accept(";") || next_is("}") || at_end()) continue;
      if (next_is("#")) unexpected("'}'");
      fail(at_, "found " + quote(text_.substr(at_)) +
                    " where ';' or '}' should come; a value with punctuation or spaces must be "
                    "a /regular expression/");
    }
    return joined<Test>(Test::kAll, parts);
  }

  // A test, and the name that follows it.
  struct Description {
    int test;
    std::string_view name = {};
  };

  Description description() {
    const bool negated = accept("!"), is_any_word = next_is("{}");
    Description found{};
    if (accept("[")) {
      found = bracketed("]", [&] { return alternatives(); });
    } else {
      if (!accept("{")) unexpected("a word in braces, such as {} or {lemma:sell},");
      found.test = attributes([&] { return attribute(); });
    }
    if (negated) found.test = add(Test{Test::kNot, {found.test}});
    if (found.name.empty() && !next_is("==") && accept("=")) {
      found.name = word();
      if (found.name.empty()) unexpected("a name");
      if (negated && is_any_word) {
        fail(found.name.data() - text_.data(),
             "!{} matches no word; for any word but the one named a, write ({} !== {}=a)");
      }
    }
    return found;
  }

  Description alternatives() {
    const Description first = description();
    std::vector<int> parts{first.test};
    while (accept("|")) {
      const size_t start = at_;
      const Description other = description();
      if (other.name != first.name) fail(start, "alternatives are one word, and have one name");
      parts.push_back(other.test);
    }
    return {joined<Test>(Test::kAny, parts), first.name};
  }

  int node_for(std::string_view name) {
    if (const int known = pattern_.node_named(name); known != kNone) return known;
    if (negations_ > 0 && !name.empty()) {
      fail(name.data() - text_.data(),
           "the new name " + quote(name) + " is under a negation, where no word is ever found");
    }
    if (negations_ > 0) return kNone;
    pattern_.nodes.emplace_back(name);
    return static_cast<int>(pattern_.nodes.size()) - 1;
  }

  // Reads a node description, which may have relations of its own in parentheses.
  Step target(const Relation& relation) {
    if (next_is("(?")) unexpected("a word");
    if (accept("(")) return bracketed(")", [&] { return with_relations(relation); });
    const Description found = description();
    return {Step::kLink, {}, relation, found.test, node_for(found.name)};
  }

  Step with_relations(const Relation& relation) {
    Step link = target(relation);
    if (relation_follows()) link.parts.push_back(any_relations());
    return link;
  }

  bool relation_follows() {
    return !at_end() && std::string_view("!?[<>=.-$0123456789").find(text_[at_]) != text_.npos;
  }

  int any_relations() {
    std::vector<int> choices;
    do {
      std::vector<int> parts;
      do parts.push_back(modified_relation());
      while (accept("&") || relation_follows());
      choices.push_back(joined<Step>(Step::kAll, parts));
    } while (accept("|"));
    return joined<Step>(Step::kAny, choices);
  }

  int modified_relation() {
    const bool negated = accept("!"), optional = !negated && accept("?");
    negations_ += negated;
    const int step =
        accept("[") ? bracketed("]", [&] { return any_relations(); }) : add(target(relation()));
    negations_ -= negated;
    return negated || optional ? add(Step{negated ? Step::kNot : Step::kOptional, {step}}) : step;
  }

  int number() {
    const std::string_view digits = word();
    if (const int found = to_number(digits); found >= 0) return found;
    at_ -= digits.size();
    unexpected("a number");
  }

  Relation relation() {
    if (at_end() || text_[at_] < '0' || text_[at_] > '9') return labelled_symbol();
    const size_t start = at_;
    const int least = number(), most = accept(",") ? number() : kNone;
    if (least < 1 || most < least || !(next_is(">>") || next_is("<<"))) {
      fail(start, "a depth is two numbers from 1 up before >> or <<, as in 2,3>>");
    }
    Relation found = labelled_symbol();
    found.least = least, found.most = most;
    return found;
  }

  Relation labelled_symbol() {
    for (auto [symbol, found] : kRelations) {
      if (!accept(symbol)) continue;
      const bool has_arcs = found.direction == Direction::kDown ||
                            found.direction == Direction::kUp ||
                            found.direction == Direction::kDownOrUp;
      pattern_.needs_trees |= has_arcs || found.direction == Direction::kSibling;
      if (accept("%") || at_end()) return found;
      if (next_is("/") || kDelimiters.find(text_[at_]) == kDelimiters.npos) {
        if (!has_arcs) fail(at_, quote(symbol) + " follows no arc, so it takes no label");
        found.label = value({kDeprel});
      }
      if (next_is("=")) fail(at_, "'=' (a named arc) is not supported; name the word after its }");
      return found;
    }
    unexpected("a relation such as > or <");
  }

  void mark_references() {
    std::vector<int> uses(pattern_.nodes.size());
    for (const Step& step : pattern_.steps) {
      if (step.node != kNone) ++uses[step.node];
    }
    for (Step& step : pattern_.steps) {
      step.refers_back = step.node != kNone && uses[step.node] > 1;
      for (const int part : step.parts) step.refers_back |= pattern_.steps[part].refers_back;
    }
  }

  const std::string_view text_;
  Pattern& pattern_;
  size_t at_ = 0;
  int depth_ = 0, negations_ = 0;
};

}  // namespace

Pattern::Pattern(std::string_view text) { Reader(text, *this).read(); }

int Pattern::node_named(std::string_view name) const {
  const auto found = std::find(nodes.begin(), nodes.end(), name);
  return name.empty() || found == nodes.end() ? kNone : static_cast<int>(found - nodes.begin());
}

}  // namespace pydfs::search
