#include "text/tree_errors.h"

#include <algorithm>
#include <utility>

#include "base/error.h"

namespace pydfs {

std::vector<std::string> tree_errors(const Document& document, const Sentence& sentence,
                                     std::string_view source, bool single_root) {
  using std::to_string;
  const int words = static_cast<int>(sentence.words);
  const auto head_of = [&](int word) { return document.heads[sentence.first_word + word - 1]; };
  std::vector<std::pair<int, std::string>> errors;
  std::vector<int> reached_from(words + 1, 0);
  int root = 0;
  for (int word = 1; word <= words; ++word) {
    if (head_of(word) > words) {
      errors.emplace_back(word, "HEAD is " + to_string(head_of(word)) + ", but the sentence has " +
                                    to_string(words) + " words");
    } else if (head_of(word) == 0 && root && single_root) {
      errors.emplace_back(word, "a second root, after word " + to_string(root) +
                                    "; attach it, or train with --multiple-roots");
    } else if (head_of(word) == 0) {
      root = word;
    }
    int at = word;
    for (; at > 0 && at <= words && !reached_from[at]; at = head_of(at)) reached_from[at] = word;
    if (at <= 0 || at > words || reached_from[at] != word) continue;
    int first = at, length = 1;
    for (int next = head_of(at); next != at; next = head_of(next), ++length) {
      first = std::min(first, next);
    }
    errors.emplace_back(first, length == 1 ? "a cycle: the word is its own head"
                                           : "a cycle of " + to_string(length) +
                                                 " words: following HEAD from word " +
                                                 to_string(first) + " leads back to it");
  }
  std::sort(errors.begin(), errors.end());
  std::vector<std::string> messages;
  for (const auto& [word, cause] : errors) {
    messages.emplace_back(InputError(source, document.line_of(sentence, word), cause).what());
  }
  return messages;
}

}  // namespace pydfs
