// The model container: named arrays in sections, with a version and a checksum.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/span.h"

namespace pydfs {

constexpr int kFormatVersion = 2;

class Archive {
 public:
  struct Array {
    size_t item_size;  // 1 for U8, 2 for I16, 4 for I32
    std::string_view bytes;
    std::shared_ptr<const void> owner;
  };

  // Both throw ModelError. The archive does not depend on the file or the bytes afterwards.
  // To use it as a model, see `to_current_format`.
  static Archive load(const std::string& path);
  static Archive from_bytes(std::string_view bytes);
  std::string to_bytes() const;
  std::string checksum() const { return checksum_of_version(kFormatVersion); }

  // The format of the file that this was read from. Saving always writes `kFormatVersion`.
  int file_version() const { return file_version_; }
  // A code such as "sv", from the array `language`; empty if there is none.
  std::string_view language() const { return has("language") ? text("language") : ""; }
  // The sections are listed in base/sections.h.
  std::set<std::string> sections() const;
  bool has_section(const std::string& section) const { return sections().count(section) != 0; }

  const std::map<std::string, Array>& arrays() const { return arrays_; }
  bool has(const std::string& name) const { return arrays_.count(name) != 0; }
  std::string_view text(const std::string& name) const { return find(name, 1).bytes; }

  template <class T>
  Span<const T> get(const std::string& name) const {
    const std::string_view bytes = find(name, sizeof(T)).bytes;
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }

  template <class T>
  Span<const T> get(const std::string& name, size_t expected_size) const {
    const Span<const T> values = get<T>(name);
    if (values.size() != expected_size) {
      throw ModelError("damaged model: " + name + " has " + std::to_string(values.size()) +
                       " values, expected " + std::to_string(expected_size));
    }
    return values;
  }

  // Takes over a string or vector; the returned view lets a trainer go on writing to it.
  template <class Container>
  auto put(const std::string& name, Container values) {
    using Item = typename Container::value_type;
    auto owner = std::make_shared<Container>(std::move(values));
    const auto* start = reinterpret_cast<const char*>(owner->data());
    arrays_[name] = {sizeof(Item), {start, owner->size() * sizeof(Item)}, owner};
    return Span<Item>(*owner);
  }

  // Shares the arrays of `other`, replacing those of the same name.
  void update(const Archive& other);
  void remove_section(std::string_view section);

 private:
  static Archive read(std::string_view file, const std::shared_ptr<const void>& owner);
  const Array& find(const std::string& name, size_t item_size) const;
  std::string checksum_of_version(int version) const;
  std::string manifest(const std::string& checksum) const;

  std::map<std::string, Array> arrays_;
  std::set<std::string> unknown_sections_;  // from a later release, which lets this one ignore them
  int file_version_ = kFormatVersion;
};

}  // namespace pydfs
