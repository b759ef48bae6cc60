// Selects records by their metadata, and selects the fields of metadata to write.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "formats/writers.h"

namespace pydfs {

// These return an empty string if there is no record, or it has no such field.
std::string_view meta_value(const Record* record, std::string_view key);
inline std::string_view meta_value(const Sentence& sentence, std::string_view key) {
  return meta_value(sentence.record.get(), key);
}

// Threads may share one.
class MetadataFilter {
 public:
  using Names = std::set<std::string, std::less<>>;

  // Without `kept`, every field is written. A record is accepted if each field of `wanted` has one
  // of the values listed for it.
  MetadataFilter(std::optional<Names> kept, std::map<std::string, Names> wanted)
      : kept_(std::move(kept)), wanted_(std::move(wanted)) {}

  // The record may be null.
  bool accepts(const Record* record);
  // Returns a writer that passes on only what is selected. The filter must outlive it.
  Writer wrap(Writer write);
  // The names of the fields of all records so far, accepted or not.
  Names fields_seen();

 private:
  std::shared_ptr<const Record> without_other_fields(const Record& record) const;
  void remove_other_fields(Document& document) const;

  const std::optional<Names> kept_;
  const std::map<std::string, Names> wanted_;
  std::mutex mutex_;
  Names fields_seen_;
};

}  // namespace pydfs
