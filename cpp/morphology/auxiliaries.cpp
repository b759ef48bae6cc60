#include "morphology/auxiliaries.h"

#include <algorithm>

#include "base/strings.h"
#include "morphology/morpheme_segmenter.h"
#include "text/unicode.h"

namespace pydfs {

Auxiliaries::Auxiliaries(const Archive& archive) {
  if (!archive.has_section("auxiliaries")) return;
  const std::string_view lines = archive.text("auxiliaries.lemmas");
  for (std::string_view line : split(lines, "\n")) {
    const std::string_view spelling = take_until(line, '\t');
    check_model(!line.empty() && line.find_first_of("\t\r") == line.npos &&
                    find_invalid_utf8(line) == line.npos,
                "its auxiliaries cannot be read");
    spellings_[spelling] = line;
  }
  copulas_ = split(archive.text("auxiliaries.copulas"), "\n");
}

// Of a chain of morphemes, only the stem is registered.
std::string_view Auxiliaries::registered(std::string_view lemma) const {
  const auto found = spellings_.find(take_morpheme(lemma));
  return found == spellings_.end() ? std::string_view() : found->second;
}

bool Auxiliaries::may_be_copula(std::string_view lemma) const {
  return empty() || lemma.empty() ||
         std::find(copulas_.begin(), copulas_.end(), lemma) != copulas_.end();
}

}  // namespace pydfs
