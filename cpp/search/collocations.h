// Counts the words that are linked to one lemma, by their dependency relation.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "text/document.h"

namespace pydfs::search {

// Writes a document's counts in place of the document. Threads may share one.
//
// Each line is a count, a relation, a lemma and the values of the metadata keys, with tabs between
// them. A line with an empty relation counts all uses of its lemma.
class CollocationWriter {
 public:
  // The headword has any of `spellings` as its lemma, and `upos` unless that is empty.
  CollocationWriter(std::vector<std::string> spellings, std::string upos,
                    std::vector<std::string> meta_keys)
      : spellings_(std::move(spellings)),
        upos_(std::move(upos)),
        meta_keys_(std::move(meta_keys)) {}

  void write(const Document& document, std::string& out) const;

 private:
  bool is_headword(const Analysis& word) const;
  std::string group_of(const Sentence& sentence) const;

  std::vector<std::string> spellings_;
  std::string upos_;
  std::vector<std::string> meta_keys_;
};

// Adds up what a `CollocationWriter` wrote.
class CollocationCounts {
 public:
  void add(std::string_view lines);
  // Returns each line without its count, and its total.
  const std::unordered_map<std::string, uint64_t>& totals() const { return totals_; }

 private:
  std::unordered_map<std::string, uint64_t> totals_;
};

}  // namespace pydfs::search
