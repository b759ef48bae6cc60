#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

namespace pydfs {

// Gives each distinct string an ID, in order of first occurrence.
class StringIndex {
 public:
  StringIndex() = default;
  StringIndex(const StringIndex&) = delete;

  int add(std::string_view name) {
    if (const auto found = ids_.find(name); found != ids_.end()) return found->second;
    const int id = static_cast<int>(names_.size());
    return ids_[names_.emplace_back(name)] = id;
  }
  const std::string& operator[](size_t id) const { return names_[id]; }
  size_t size() const { return names_.size(); }
  const std::deque<std::string>& all() const { return names_; }

 private:
  std::deque<std::string> names_;
  std::unordered_map<std::string_view, int> ids_;
};

}  // namespace pydfs
