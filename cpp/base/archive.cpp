#include "base/archive.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/hash.h"
#include "base/strings.h"

namespace pydfs {
namespace {

constexpr size_t kCacheLine = 64;
constexpr std::string_view kSignature = R"({"__metadata__":{"format":"pydfs","version":")";

const char* type_name(size_t item_size) {
  return item_size == 1 ? "U8" : item_size == 2 ? "I16" : "I32";
}

// Reads the header in exactly the shape that `to_bytes` writes it; any other JSON is damage.
class HeaderReader {
 public:
  explicit HeaderReader(std::string_view header) : rest_(header) {}

  bool accept(std::string_view literal) {
    if (!starts_with(rest_, literal)) return false;
    rest_.remove_prefix(literal.size());
    return true;
  }
  void expect(std::string_view literal) { require(accept(literal)); }
  std::string_view until(char end) { return take_until(rest_, end); }
  size_t number_until(char end) {
    const std::string_view digits = until(end);
    require(!digits.empty() && digits.size() < 13 &&
            digits.find_first_not_of("0123456789") == digits.npos);
    return std::stoull(std::string(digits));
  }
  static void require(bool condition) {
    if (!condition) throw ModelError("damaged model: its header cannot be read");
  }

 private:
  std::string_view rest_;
};

}  // namespace

Archive Archive::map_file(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) throw ModelError(std::string("cannot open the model: ") + std::strerror(errno));
  struct stat status;
  const bool regular = fstat(file, &status) == 0 && S_ISREG(status.st_mode);
  const size_t size = regular ? static_cast<size_t>(status.st_size) : 0;
  void* start = size ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0) : nullptr;
  const int error = errno;
  close(file);
  if (!regular) throw ModelError("not a pydfs model: it is not a regular file");
  if (!size) throw ModelError("not a pydfs model: the file is empty");
  if (start == MAP_FAILED) {
    throw ModelError(std::string("cannot map the model: ") + std::strerror(error));
  }
#ifdef MADV_HUGEPAGE
  madvise(start, size, MADV_HUGEPAGE);  // A hint: look-ups are scattered over the whole file.
#endif
  const std::shared_ptr<void> owner(start, [size](void* mapped) { munmap(mapped, size); });
  return read({static_cast<const char*>(start), size}, owner);
}

Archive Archive::from_bytes(std::string_view bytes) {
  const auto owner = std::make_shared<std::vector<char>>(bytes.begin(), bytes.end());
  return read({owner->data(), owner->size()}, owner);
}

Archive Archive::read(std::string_view file, const std::shared_ptr<const void>& owner) {
  uint64_t header_size;
  if (file.size() < sizeof header_size || !starts_with(file.substr(8), kSignature)) {
    throw ModelError("not a pydfs model; make one with `pydfs train`");
  }
  std::memcpy(&header_size, file.data(), sizeof header_size);
  file.remove_prefix(sizeof header_size);
  const ModelError cut_short("damaged model: the file is cut short; copy it again");
  if (header_size > file.size()) throw cut_short;
  const std::string_view data = file.substr(header_size);

  HeaderReader header(file.substr(0, header_size));
  header.expect(kSignature);
  const size_t version = header.number_until('"');
  if (version > kFormatVersion) {
    throw ModelError("the model has format " + std::to_string(version) + ", newer than format " +
                     std::to_string(kFormatVersion) + " of this pydfs; upgrade pydfs");
  }
  header.require(version > 0 && header_size % 8 == 0);
  header.expect(R"(,"checksum":")");
  const std::string_view checksum = header.until('"');
  header.expect("}");

  Archive archive;
  size_t used = 0;
  while (header.accept(",\"")) {
    const std::string name(header.until('"'));
    header.expect(R"(:{"dtype":")");
    const std::string_view type = header.until('"');
    const size_t item_size = type == "I32" ? 4 : type == "I16" ? 2 : 1;
    header.expect(R"(,"shape":[)");
    const size_t size = header.number_until(']') * item_size;
    header.expect(R"(,"data_offsets":[)");
    header.require(type == type_name(item_size) && used % item_size == 0);
    header.require(header.number_until(',') == used && header.number_until(']') == used + size);
    header.expect("}");
    if (used + size > data.size()) throw cut_short;
    archive.arrays_[name] = {item_size, data.substr(used, size), owner};
    used += size;
  }
  header.expect("}");
  if (used != data.size() || checksum != archive.checksum()) {
    throw ModelError("damaged model: its checksum does not match; copy it again");
  }
  return archive;
}

std::string Archive::to_bytes() const {
  // The layout allows no gaps, so arrays keep their alignment by going first.
  std::vector<std::pair<std::string, Array>> ordered(arrays_.begin(), arrays_.end());
  const auto alignment = [](const Array& array) {
    return array.bytes.size() % kCacheLine == 0 ? kCacheLine : array.item_size;
  };
  std::stable_sort(ordered.begin(), ordered.end(), [&](const auto& a, const auto& b) {
    return alignment(a.second) > alignment(b.second);
  });

  std::string header = std::string(kSignature) + std::to_string(kFormatVersion) +
                       R"(","checksum":")" + checksum() + "\"}";
  size_t used = 0;
  for (const auto& [name, array] : ordered) {
    const size_t size = array.bytes.size();
    header += ",\"" + name + R"(":{"dtype":")" + type_name(array.item_size) + R"(","shape":[)" +
              std::to_string(size / array.item_size) + R"(],"data_offsets":[)" +
              std::to_string(used) + "," + std::to_string(used + size) + "]}";
    used += size;
  }
  header += '}';
  while ((8 + header.size()) % kCacheLine != 0) header += ' ';

  const uint64_t header_size = header.size();
  std::string file(reinterpret_cast<const char*>(&header_size), sizeof header_size);
  file.reserve(file.size() + header.size() + used);
  file += header;
  for (const auto& entry : ordered) file += entry.second.bytes;
  return file;
}

const Archive::Array& Archive::find(const std::string& name, size_t item_size) const {
  const auto found = arrays_.find(name);
  if (found == arrays_.end() || found->second.item_size != item_size) {
    throw ModelError("damaged model: no " + std::string(type_name(item_size)) + " array " + name);
  }
  return found->second;
}

std::string Archive::checksum() const {
  uint64_t state = kHashSeed;
  for (const auto& [name, array] : arrays_) {
    state = hash_step(hash_step(state, hash_bytes(name)), hash_bytes(array.bytes));
  }
  return std::to_string(state);
}

}  // namespace pydfs
