#include "search/context.h"

#include <algorithm>

#include "formats/plain_text.h"

namespace pydfs::search {
namespace {

bool has_space_after(std::string_view misc) { return item_value(misc, "SpaceAfter") != "No"; }

bool spell(Span<const Analysis> words, std::string_view token) {
  for (const Analysis& word : words) {
    if (!starts_with(token, word.form)) return false;
    token.remove_prefix(word.form.size());
  }
  return token.empty();
}

}  // namespace

// The words of "don't" can be marked separately, but "del" can only be marked as a whole.
void Context::load(const Document& document, const Sentence& sentence) {
  tokens_.clear();
  token_of_.assign(1, 0);
  const Span<const Analysis> words = document.analyses_of(sentence);
  size_t done = 0;
  const auto add_words_until = [&](size_t end, bool joined) {
    for (; done < end; ++done) {
      token_of_.push_back(static_cast<int>(tokens_.size()));
      tokens_.push_back({words[done].form,
                         !joined && has_space_after(document.misc[sentence.first_word + done])});
    }
  };
  for (const NonWordLine& non_word : document.non_words_of(sentence)) {
    if (non_word.kind != NonWordLine::kMultiword || size_t(non_word.words_before) < done) continue;
    add_words_until(non_word.words_before, false);
    const size_t count = std::min<size_t>(non_word.words, words.size() - done);
    const std::string_view form = cell_of(non_word.row, kForm);
    if (count > 0 && spell(words.slice(done, count), form)) {
      add_words_until(done + count, true);
    } else {
      token_of_.insert(token_of_.end(), count, static_cast<int>(tokens_.size()));
      tokens_.push_back({form, false});
      done += count;
    }
    tokens_.back().space_after = has_space_after(cell_of(non_word.row, kMisc));
  }
  add_words_until(words.size(), false);
}

std::string Context::text_of(int first, int end) const {
  std::string text;
  for (int at = first; at < end; ++at) {
    text += tokens_[at].form;
    if (tokens_[at].space_after && at + 1 < end) text += ' ';
  }
  return text;
}

std::array<std::string, 3> Context::concordance(Match match) const {
  const int count = static_cast<int>(tokens_.size());
  int first = count, end = 0;
  for (const int id : match) {
    if (id > 0) first = std::min(first, token_of_[id]), end = std::max(end, token_of_[id] + 1);
  }
  return {text_of(std::max(first - kReach, 0), first), text_of(first, end),
          text_of(end, std::min(end + kReach, count))};
}

void Context::write(Match match, StringWriter& writer) {
  marked_.clear();
  for (const int id : match) {
    if (id > 0) marked_.push_back(token_of_[id]);
  }
  std::sort(marked_.begin(), marked_.end());
  const int count = static_cast<int>(tokens_.size());
  int next = 0;
  for (const int centre : marked_) {
    if (next < centre - kReach) {
      writer << (next > 0 ? " … " : "… ");
      next = centre - kReach;
    } else if (next > 0 && next < std::min(centre + kReach + 1, count) &&
               tokens_[next - 1].space_after) {
      writer << ' ';
    }
    for (const int end = std::min(centre + kReach + 1, count); next < end; ++next) {
      const bool is_marked = std::binary_search(marked_.begin(), marked_.end(), next);
      if (is_marked) writer << '[';
      write_plainly(tokens_[next].form, writer);
      if (is_marked) writer << ']';
      if (tokens_[next].space_after && next + 1 < end) writer << ' ';
    }
  }
  if (next < count) writer << " …";
}

}  // namespace pydfs::search
