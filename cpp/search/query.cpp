#include "search/query.h"

#include <algorithm>
#include <unordered_map>

#include "base/memo.h"

namespace pydfs::search {
namespace {

constexpr size_t kCacheSlots = 1 << 18;

// Calls `visit` with the number of each word among those of the sentences, and its value.
template <class Visit>
void for_each_value(const Field& field, const Document& document, Span<const Sentence> sentences,
                    Visit visit) {
  std::string scratch;
  size_t word = 0;
  for (const Sentence& sentence : sentences) {
    for (uint32_t id = 1; id <= sentence.words; ++id) {
      visit(word++, value_of(field, document, sentence, id, scratch));
    }
  }
}

void combine(const Test& test, TestResults& results, Span<uint8_t> out) {
  std::fill(out.begin(), out.end(), test.kind == Test::kAll);
  for (const int part : test.parts) {
    const Span<uint8_t> in = results.of(part);
    for (size_t word = 0; word < out.size(); ++word) {
      out[word] = test.kind == Test::kAll   ? out[word] & in[word]
                  : test.kind == Test::kAny ? out[word] | in[word]
                                            : !in[word];
    }
  }
}

}  // namespace

Query::Query(Pattern pattern, MatchStrings match_strings)
    : pattern_(std::move(pattern)),
      match_strings_(std::move(match_strings)),
      cache_(pattern_.expressions.empty() ? 0 : kCacheSlots) {}

TestResults Query::test_words(const Document& document, Span<const Sentence> sentences) const {
  TestResults results(pattern_.tests.size(), sentences);
  int number = 0;
  for (const Test& test : pattern_.tests) {
    const Span<uint8_t> out = results.of(number++);
    if (test.kind == Test::kMatches) {
      test_expression(test, document, sentences, out);
    } else if (test.kind == Test::kEquals || test.kind == Test::kPresent) {
      for_each_value(test.field, document, sentences, [&](size_t word, std::string_view value) {
        out[word] = test.kind == Test::kEquals ? value == test.value : !value.empty();
      });
    } else {
      combine(test, results, out);
    }
  }
  return results;
}

// With a key expression, each value is a whole column, which matches if any of its items does.
std::vector<bool> Query::match_values(const Test& test,
                                      const std::vector<std::string_view>& values) const {
  if (test.field.key_expression == kNone) return match_strings_(test.expression, values);
  std::vector<std::string_view> keys, item_values;
  std::vector<size_t> owners;
  for (size_t owner = 0; owner < values.size(); ++owner) {
    for (std::string_view item : split(values[owner], "|")) {
      keys.push_back(take_until(item, '='));
      item_values.push_back(item);
      owners.push_back(owner);
    }
  }
  const std::vector<bool> key_matches = match_strings_(test.field.key_expression, keys);
  const std::vector<bool> value_matches = match_strings_(test.expression, item_values);
  std::vector<bool> matches(values.size());
  for (size_t item = 0; item < owners.size(); ++item) {
    if (key_matches.at(item) && value_matches.at(item)) matches[owners[item]] = true;
  }
  return matches;
}

// All uncached strings are matched in one call, since it may have to wait for Python's lock.
void Query::test_expression(const Test& test, const Document& document,
                            Span<const Sentence> sentences, Span<uint8_t> out) const {
  const auto slot = [&](uint64_t key) -> auto& { return cache_[(key >> 2) % kCacheSlots]; };
  TextStore store;
  std::vector<std::string_view> strings;
  std::unordered_map<uint64_t, size_t> places;     // of each key's string
  std::vector<std::pair<size_t, size_t>> waiting;  // a word, and the place of its string
  for_each_value(test.field, document, sentences, [&](size_t word, std::string_view value) {
    if (value.empty()) return;
    const uint64_t key = fingerprint(value, uint64_t(test.expression) << 32) << 2 | 2;
    const uint64_t known = slot(key).load(std::memory_order_relaxed);
    if ((known ^ key) <= 1) return void(out[word] = known & 1);
    const auto [place, is_new] = places.try_emplace(key, strings.size());
    if (is_new) strings.push_back(store.keep(value));
    waiting.emplace_back(word, place->second);
  });
  if (strings.empty()) return;
  const std::vector<bool> matches = match_values(test, strings);
  for (const auto& [key, place] : places) {
    slot(key).store(key | uint64_t{matches.at(place)}, std::memory_order_relaxed);
  }
  for (const auto& [word, place] : waiting) out[word] = matches[place];
}

}  // namespace pydfs::search
