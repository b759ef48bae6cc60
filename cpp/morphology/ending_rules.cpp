#include "morphology/ending_rules.h"

#include <algorithm>

namespace pydfs {

RewriteRule RewriteRule::read(std::string_view line) {
  return {take_until(line, '\t'), take_until(line, '\t'), line};
}

bool RewriteRule::apply(std::string_view form, std::string& out) const {
  if (!starts_with(form, front)) return false;
  form.remove_prefix(front.size());
  std::string_view copied[kMaxLetters];
  size_t end = form.size(), count = 0;
  for (size_t at = strip.size(); at-- > 0;) {
    if (end == 0) return false;
    if (strip[at] == kAnyLetter && count < kMaxLetters) {
      const size_t start = previous_char(form, end);
      copied[count++] = form.substr(start, end - start);
      end = start;
    } else if (form[--end] != strip[at]) {
      return false;
    }
  }
  out.assign(form.data(), end);
  for (const char byte : append) {
    if (byte != kAnyLetter) {
      out += byte;
    } else if (count > 0) {
      out += copied[--count];
    }
  }
  return !out.empty();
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
  size_t found = 0;
  for (size_t end = form.size(), letters = 0;; ++letters) {
    const size_t longer = endings_.find(key);
    if (longer == 0 || longer >= choices_.size()) break;
    found = longer;
    if (end == 0 || letters == kMaxEndingLength) break;
    size_t at = end = previous_char(form, end);
    key = longer_key(key, letter(next_char(form, at)));
  }
  if (found == 0) return {};
  size_t last = found;
  while (!Choice::unpack(choices_[last]).last) ++last;
  return choices_.slice(found, last + 1 - found);
}

}  // namespace pydfs
