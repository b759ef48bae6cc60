#include "search/collocations.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <tuple>

#include "formats/metadata.h"
#include "formats/plain_text.h"

namespace pydfs::search {
namespace {

// The counts of the sentences that share their metadata values.
struct GroupCounts {
  std::unordered_map<std::string_view, uint64_t> uses;
  // The key is the label, whether the headword is the dependent, and the collocate.
  std::map<std::tuple<std::string_view, bool, std::string_view>, uint64_t> links;
};

void write_count_line(uint64_t count, std::string_view label, bool is_inverse,
                      std::string_view lemma, std::string_view group, StringWriter& output) {
  write_plainly(label, output << count << '\t');
  write_plainly(lemma, output << (is_inverse ? "-of\t" : "\t"));
  output << group << '\n';
}

}  // namespace

bool CollocationWriter::is_headword(const Analysis& word) const {
  return std::find(spellings_.begin(), spellings_.end(), word.lemma_or_form()) !=
             spellings_.end() &&
         (upos_.empty() || word.coarse_tag() == upos_);
}

// Returns a tab and a value for each key. A key that the record lacks has an empty value.
std::string CollocationWriter::group_of(const Sentence& sentence) const {
  std::string group;
  for (const std::string& wanted : meta_keys_) {
    StringWriter output(group);
    write_plainly(meta_value(sentence, wanted), output << '\t');
  }
  return group;
}

void CollocationWriter::write(const Document& document, std::string& out) const {
  std::map<std::string, GroupCounts> groups;
  for (const Sentence& sentence : document.sentences) {
    GroupCounts& counts = groups[group_of(sentence)];
    const Span<const Analysis> words = document.analyses_of(sentence);
    for (size_t at = 0; at < words.size(); ++at) {
      ++counts.uses[words[at].lemma_or_form()];
      const int head = document.heads[sentence.first_word + at];
      const std::string_view label = document.labels[sentence.first_word + at];
      if (head <= 0 || size_t(head) > words.size() || label.empty() || label == "punct") continue;
      const Analysis &dependent = words[at], &governor = words[head - 1];
      if (is_headword(governor)) ++counts.links[{label, false, dependent.lemma_or_form()}];
      if (is_headword(dependent)) ++counts.links[{label, true, governor.lemma_or_form()}];
    }
  }
  StringWriter output(out);
  for (const auto& [group, counts] : groups) {
    for (const auto& [lemma, count] : counts.uses) {
      write_count_line(count, "", false, lemma, group, output);
    }
    for (const auto& [link, count] : counts.links) {
      const auto& [label, is_inverse, lemma] = link;
      write_count_line(count, label, is_inverse, lemma, group, output);
    }
  }
}

void CollocationCounts::add(std::string_view lines) {
  std::string key;
  while (!lines.empty()) {
    std::string_view line = take_until(lines, '\n');
    const std::string_view digits = take_until(line, '\t');
    uint64_t count = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), count);
    totals_[key.assign(line)] += count;
  }
}

}  // namespace pydfs::search
