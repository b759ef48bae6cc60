// A row for each word, in the memory layout of Apache Arrow.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "text/document.h"

namespace pydfs {

class WordTable {
 public:
  explicit WordTable(std::vector<std::string> meta_fields = {})
      : meta_fields_(std::move(meta_fields)), meta_(meta_fields_.size()) {}

  // Sentences that have no record belong to the document `unnamed`, which then starts their IDs.
  void add(const Document& document, Span<const Sentence> sentences, std::string_view unnamed = {});
  size_t words() const { return ids_.size(); }

  // Appends buffers, each after its size in eight bytes and padded to a multiple of eight. A
  // column of numbers has two: which values are present, as bits, and the values. A column of
  // strings has those for places in a dictionary, then the dictionary's offsets and bytes.
  // The words' columns come in the order of `kWordColumns` and then of the fields of metadata; then
  // each sentence's size and text.
  void write(std::string& out) const;

 private:
  class Strings {
   public:
    // An empty string is a missing value.
    void add(std::string_view value, size_t times = 1);
    // Adds `value_of(word)` for each. Equal values of some columns mostly lie at one address, and
    // are known by that: the text at an address must not change during the call.
    template <class ValueOf>
    void add_by_address(Span<const Sentence> sentences, ValueOf value_of);
    void write(std::string& out) const;

   private:
    struct Slot {
      uint32_t hash;
      int32_t place = -1;
    };
    int32_t place_of(std::string_view value);

    std::vector<int32_t> places_, offsets_{0};
    std::string bytes_;
    std::vector<Slot> slots_ = std::vector<Slot>(64);
  };

  Strings doc_ids_, sent_ids_, languages_, texts_;
  Strings forms_, lemmas_, upos_, xpos_, feats_, labels_, deps_, misc_;
  std::vector<std::string> meta_fields_;
  std::vector<Strings> meta_;
  std::vector<int32_t> ids_, heads_, sizes_;
  std::vector<int64_t> starts_, ends_;
  std::string scratch_;
};

struct WordColumn {
  std::string_view name, type;
};
constexpr WordColumn kWordColumns[] = {
    {"doc_id", "string"},    {"sent_id", "string"}, {"id", "int32"},    {"form", "string"},
    {"lemma", "string"},     {"upos", "string"},    {"xpos", "string"}, {"feats", "string"},
    {"head", "int32"},       {"deprel", "string"},  {"deps", "string"}, {"misc", "string"},
    {"start_char", "int64"}, {"end_char", "int64"}, {"lang", "string"}};

// Appends the buffers of a table of the whole document.
void write_word_table(const Document& document, const std::vector<std::string>& meta_fields,
                      std::string& out);

}  // namespace pydfs
