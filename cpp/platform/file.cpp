#include "platform/file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "platform/memory.h"

#ifdef _WIN32
#include <windows.h>
#endif

namespace pydfs {
namespace {

#ifdef _WIN32
using Status = struct _stat64;

std::wstring widened(const std::string& path) {
  std::wstring wide(path.size() + 1, L'\0');
  MultiByteToWideChar(CP_UTF8, 0, path.c_str(), -1, wide.data(), static_cast<int>(wide.size()));
  return wide;
}
int find_status(const std::string& path, Status& status) {
  return _wstat64(widened(path).c_str(), &status);
}
int find_status(std::FILE* file, Status& status) { return _fstat64(_fileno(file), &status); }
std::FILE* open_file(const std::string& path) { return _wfopen(widened(path).c_str(), L"rbN"); }
#else
using Status = struct stat;

int find_status(const std::string& path, Status& status) { return stat(path.c_str(), &status); }
int find_status(std::FILE* file, Status& status) { return fstat(fileno(file), &status); }
std::FILE* open_file(const std::string& path) { return std::fopen(path.c_str(), "rbe"); }
#endif

void require(bool succeeded) {
  if (!succeeded) throw std::system_error(errno, std::generic_category());
}

}  // namespace

std::optional<FileContents> read_file(const std::string& path,
                                      bool (*is_wanted)(std::string_view)) {
  Status status;
  require(find_status(path, status) == 0);
  if ((status.st_mode & S_IFMT) != S_IFREG) return std::nullopt;  // Opening a pipe would wait.
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(open_file(path), close);
  require(file && find_status(file.get(), status) == 0);
  std::setvbuf(file.get(), nullptr, _IONBF, 0);

  char start[16];
  const size_t start_size = std::fread(start, 1, sizeof start, file.get());
  const size_t size = is_wanted({start, start_size}) ? static_cast<size_t>(status.st_size) : 0;
  const std::shared_ptr<char> memory = allocate_pages(std::max(size, start_size));
  std::copy_n(start, start_size, memory.get());
  const size_t rest = size - std::min(size, start_size);
  const size_t read = start_size + std::fread(memory.get() + start_size, 1, rest, file.get());
  require(!std::ferror(file.get()));
  return FileContents{{memory.get(), read}, memory};
}

}  // namespace pydfs
