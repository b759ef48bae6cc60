#include "base/safetensors.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include "base/error.h"
#include "platform/memory.h"

namespace pydfs {
namespace {

constexpr uint64_t kMaxHeaderBytes = 100'000'000;  // as in the safetensors library
constexpr char kCutShort[] = "the file is cut short; copy it again";

// The part of JSON that a header has: objects, strings, and lists of whole numbers.
class HeaderReader {
 public:
  explicit HeaderReader(std::string_view header) : rest_(header) {}

  template <class ReadValue>
  void object(ReadValue read_value) {
    items('{', '}', [&] {
      const std::string key = string();
      require(accept(':'));
      read_value(key);
    });
  }

  // Escapes stay as they are written, since nothing that a model needs has any.
  std::string string() {
    require(accept('"'));
    size_t size = 0;
    while (size < rest_.size() && rest_[size] != '"') size += rest_[size] == '\\' ? 2 : 1;
    require(size < rest_.size());
    const std::string text(rest_.substr(0, size));
    rest_.remove_prefix(size + 1);
    return text;
  }

  std::vector<uint64_t> numbers() {
    std::vector<uint64_t> values;
    items('[', ']', [&] {
      skip_space();
      const size_t digits = rest_.find_first_not_of("0123456789");
      require(digits > 0 && digits < 16);
      values.push_back(std::stoull(std::string(rest_.substr(0, digits))));
      rest_.remove_prefix(digits);
    });
    return values;
  }

  void end() {
    skip_space();
    require(rest_.empty());
  }

  static void require(bool condition) { check_model(condition, "its header cannot be read"); }

 private:
  template <class ReadItem>
  void items(char open, char close, ReadItem read_item) {
    require(accept(open));
    if (accept(close)) return;
    do read_item();
    while (accept(','));
    require(accept(close));
  }

  bool accept(char mark) {
    skip_space();
    if (rest_.empty() || rest_[0] != mark) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void skip_space() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  std::string_view rest_;
};

Tensor read_tensor(HeaderReader& header, std::string_view data) {
  std::string type;
  std::vector<uint64_t> shape, offsets;
  header.object([&](const std::string& key) {
    header.require(key == "dtype" || key == "shape" || key == "data_offsets");
    if (key == "dtype") {
      type = header.string();
    } else {
      (key == "shape" ? shape : offsets) = header.numbers();
    }
  });
  header.require(offsets.size() == 2 && offsets[0] <= offsets[1]);
  check_model(offsets[1] <= data.size(), kCutShort);
  const size_t item_size = type == "I32" ? 4 : type == "I16" ? 2 : type == "U8" ? 1 : 0;
  uint64_t size = item_size;
  for (const uint64_t extent : shape) size *= extent;
  header.require(item_size == 0 || size == offsets[1] - offsets[0]);
  return {item_size, data.substr(offsets[0], offsets[1] - offsets[0])};
}

uint64_t header_size_of(std::string_view file) {
  uint64_t size;
  std::memcpy(&size, file.data(), sizeof size);
  return size;
}

}  // namespace

const char* type_name(size_t item_size) {
  return item_size == 1 ? "U8" : item_size == 2 ? "I16" : "I32";
}

bool may_be_safetensors(std::string_view file) {
  return file.size() > 8 && file[8] == '{' && header_size_of(file) <= kMaxHeaderBytes;
}

Safetensors read_safetensors(std::string_view file) {
  HeaderReader::require(may_be_safetensors(file));
  const uint64_t header_size = header_size_of(file);
  file.remove_prefix(sizeof header_size);
  check_model(header_size <= file.size(), kCutShort);
  const std::string_view data = file.substr(header_size);

  Safetensors contents;
  size_t used = 0;
  HeaderReader header(file.substr(0, header_size));
  header.object([&](const std::string& name) {
    if (name == "__metadata__") {
      header.object([&](const std::string& key) { contents.metadata[key] = header.string(); });
    } else {
      const Tensor tensor = read_tensor(header, data);
      header.require(contents.tensors.emplace(name, tensor).second);
      used += tensor.bytes.size();
    }
  });
  header.end();
  check_model(used == data.size(), "it has bytes that no checksum covers; copy it again");
  return contents;
}

size_t alignment_of(const Tensor& tensor) {
  return tensor.bytes.size() % kCacheLine == 0 ? kCacheLine : tensor.item_size;
}

std::string write_safetensors(std::string_view metadata, const std::map<std::string, Tensor>& all) {
  // The layout allows no gaps, so arrays keep their alignment by going first.
  std::vector<std::pair<std::string, Tensor>> ordered(all.begin(), all.end());
  std::stable_sort(ordered.begin(), ordered.end(), [](const auto& a, const auto& b) {
    return alignment_of(a.second) > alignment_of(b.second);
  });

  std::string header = R"({"__metadata__":)" + std::string(metadata);
  size_t used = 0;
  for (const auto& [name, tensor] : ordered) {
    const size_t size = tensor.bytes.size();
    header += ",\"" + name + R"(":{"dtype":")" + type_name(tensor.item_size) + R"(","shape":[)" +
              std::to_string(size / tensor.item_size) + R"(],"data_offsets":[)" +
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

}  // namespace pydfs
