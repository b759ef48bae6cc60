#include "morphology/ending_rules.h"

#include <algorithm>

#include "base/prefetch.h"

namespace pydfs {

RewriteRule RewriteRule::read(std::string_view line) {
  return {take_until(line, '\t'), take_until(line, '\t'), line};
}

std::string_view RewriteRule::apply(std::string_view form, std::string& scratch) const {
  if (!starts_with(form, front)) return {};
  form.remove_prefix(front.size());
  struct {
    size_t start, end;
  } copied[kMaxLetters];
  size_t end = form.size(), count = 0;
  for (size_t at = strip.size(); at-- > 0;) {
    if (end == 0) return {};
    if (strip[at] == kAnyLetter && count < kMaxLetters) {
      copied[count] = {previous_char(form, end), end};
      end = copied[count++].start;
    } else if (form[--end] != strip[at]) {
      return {};
    }
  }
  // The scratch never shrinks, so that most calls need not resize it.
  if (scratch.size() < form.size() + append.size())
    scratch.resize(std::max(form.size() + append.size(), scratch.capacity()));
  char* out = std::copy_n(form.data(), end, scratch.data());
  for (const char byte : append) {
    if (byte != kAnyLetter) {
      *out++ = byte;
    } else if (count > 0) {
      const auto letter = copied[--count];
      out = std::copy(form.data() + letter.start, form.data() + letter.end, out);
    }
  }
  return {scratch.data(), static_cast<size_t>(out - scratch.data())};
}

EndingRules::EndingRules(const Archive& archive, const std::string& section)
    : endings_(archive, section + ".endings"),
      choices_(archive.get<int32_t>(section + ".choices")) {
  std::string_view lines = archive.text(section + ".rewritings");
  check_model(find_invalid_utf8(lines) == lines.npos && lines.find('\r') == lines.npos,
              "its lemma rules cannot be read");
  while (!lines.empty()) {
    rewritings_.push_back(RewriteRule::read(take_until(lines, '\n')));
    check_model(rewritings_.back().append.find('\t') == lines.npos, "a lemma has a tab");
  }
  const auto valid = [&](int32_t bits) {
    return Choice::unpack(bits).rewriting < rewritings_.size();
  };
  check_model(!choices_.empty() && Choice::unpack(choices_[choices_.size() - 1]).last &&
                  std::all_of(choices_.begin(), choices_.end(), valid),
              section + ".choices has a wrong value");
}

Span<const int32_t> EndingRules::choices(uint32_t key, std::string_view form) const {
  // All the keys come first, so that their misses in the CPU's cache overlap.
  uint32_t keys[kMaxEndingLength + 1] = {key};
  size_t count = 1, found = 0;
  for (size_t end = form.size(); end > 0 && count <= kMaxEndingLength; ++count) {
    size_t at = end = previous_char(form, end);
    endings_.prefetch(keys[count] = longer_key(keys[count - 1], letter(next_char(form, at))));
  }
  for (size_t at = 0; at < count; ++at) {
    const size_t longer = endings_.find(keys[at]);
    if (longer == 0 || longer >= choices_.size()) break;
    prefetch_line(&choices_[found = longer]);
  }
  if (found == 0) return {};
  size_t last = found;
  while (!Choice::unpack(choices_[last]).last) ++last;
  return choices_.slice(found, last + 1 - found);
}

}  // namespace pydfs
