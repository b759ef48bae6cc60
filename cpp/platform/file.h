#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace pydfs {

struct FileContents {
  std::string_view bytes;
  std::shared_ptr<const void> owner;
};

// A copy of the file, in memory from `allocate_pages`. Mapping it instead would crash the process
// when someone copies another file over it. There is none if `path` is not a regular file. If
// `is_wanted` refuses the first 16 bytes, they are all that is read. On Windows `path` is UTF-8.
// Throws std::system_error.
std::optional<FileContents> read_file(const std::string& path, bool (*is_wanted)(std::string_view));

}  // namespace pydfs
