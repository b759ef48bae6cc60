#include "base/archive.h"

#include <algorithm>
#include <cstring>
#include <list>
#include <system_error>

#include "base/hash.h"
#include "base/packing.h"
#include "base/safetensors.h"
#include "base/sections.h"
#include "base/strings.h"
#include "platform/file.h"
#include "platform/memory.h"

namespace pydfs {
namespace {

constexpr char kManifest[] = "manifest";
constexpr std::string_view kPacked = ":packed";  // the end of such an array's name in the file
constexpr size_t kMaxUnpackedBytes = 512 << 20;  // A small file cannot ask for all memory.
constexpr char kForeign[] = "not a pydfs model; make one with `pydfs train`";
constexpr char kMismatch[] = "its checksum does not match; copy it again";

// The version and checksum that a file declares. They are stored in an array as well as in the
// metadata, since programs that save a file again tend to drop its metadata.
struct Manifest {
  int version = 1;
  std::string checksum;  // empty in a format 1 file that has lost its metadata
  std::set<std::string> ignorable;
};

int checked_version(std::string_view digits) {
  check_model(!digits.empty() && digits.size() < 9 && digits[0] != '0' &&
                  digits.find_first_not_of("0123456789") == digits.npos,
              "its version cannot be read");
  const int version = std::stoi(std::string(digits));
  if (version > kFormatVersion) {
    throw ModelError("the model has format " + std::to_string(version) + ", newer than format " +
                     std::to_string(kFormatVersion) + " of this pydfs; upgrade pydfs");
  }
  return version;
}

Manifest read_manifest(std::string_view text) {
  Manifest declared;
  while (!text.empty()) {
    std::string_view value = take_until(text, '\n');
    const std::string_view key = take_until(value, ' ');
    if (key == "version") declared.version = checked_version(value);
    if (key == "checksum") declared.checksum = value;
    if (key == "ignorable") declared.ignorable.emplace(value);
  }
  return declared;
}

Manifest manifest_of(Safetensors& file) {
  const auto manifest = file.tensors.find(kManifest);
  const bool has_manifest = manifest != file.tensors.end();
  const bool has_metadata = file.metadata["format"] == "pydfs" || file.metadata.count("checksum");
  if (!has_metadata && !has_manifest && !file.tensors.count("card")) throw ModelError(kForeign);
  Manifest declared = has_manifest ? read_manifest(manifest->second.bytes) : Manifest();
  if (!has_metadata) return declared;
  if (file.metadata["format"] != "pydfs") throw ModelError(kForeign);
  check_model(checked_version(file.metadata["version"]) == declared.version,
              "its version and its manifest disagree");
  if (!has_manifest) declared.checksum = file.metadata["checksum"];
  check_model(!declared.checksum.empty() && declared.checksum == file.metadata["checksum"],
              kMismatch);
  return declared;
}

Archive::Array aligned(const Tensor& tensor, const std::shared_ptr<const void>& owner) {
  if (reinterpret_cast<uintptr_t>(tensor.bytes.data()) % alignment_of(tensor) == 0) {
    return {tensor.item_size, tensor.bytes, owner};
  }
  const std::shared_ptr<char> copy = allocate_pages(tensor.bytes.size());
  std::copy(tensor.bytes.begin(), tensor.bytes.end(), copy.get());
  return {tensor.item_size, {copy.get(), tensor.bytes.size()}, copy};
}

bool is_packed(std::string_view name) {
  return name.size() > kPacked.size() && name.substr(name.size() - kPacked.size()) == kPacked;
}

size_t in_whole_lines(size_t bytes) { return (bytes + kCacheLine - 1) / kCacheLine * kCacheLine; }

std::map<std::string, Archive::Array> arrays_of(const Safetensors& file,
                                                const std::shared_ptr<const void>& owner) {
  size_t room = 0;
  for (const auto& [name, tensor] : file.tensors) {
    check_model(tensor.item_size > 0, quote(name) + " is not of type U8, I16 or I32");
    if (is_packed(name)) room += in_whole_lines(packed_shape(tensor.bytes).bytes);
  }
  check_model(room <= kMaxUnpackedBytes, "its packed arrays are too large");
  const std::shared_ptr<char> unpacked = allocate_pages(room);  // together, to fill huge pages
  char* next = unpacked.get();
  std::map<std::string, Archive::Array> arrays;
  for (const auto& [name, tensor] : file.tensors) {
    if (is_packed(name)) {
      const PackedShape shape = packed_shape(tensor.bytes);
      unpack(tensor.bytes, next);
      arrays[name.substr(0, name.size() - kPacked.size())] = {
          shape.item_size, {next, shape.bytes}, unpacked};
      next += in_whole_lines(shape.bytes);
    } else if (name != kManifest) {
      arrays[name] = aligned(tensor, owner);
    }
  }
  for (const auto& [name, tensor] : file.tensors) {
    if (is_packed(name)) release_pages(tensor.bytes.data(), tensor.bytes.size());
  }
  return arrays;
}

// Hashes eight independent streams, which runs at memory speed. `hash_bytes` is slower, because
// each step waits for the previous multiplication.
uint64_t hash_in_lanes(std::string_view bytes) {
  uint64_t lanes[8] = {};
  for (; bytes.size() >= sizeof lanes; bytes.remove_prefix(sizeof lanes)) {
    for (size_t lane = 0; lane < 8; ++lane) {
      uint64_t chunk;
      std::memcpy(&chunk, bytes.data() + 8 * lane, sizeof chunk);
      lanes[lane] = hash_step(lanes[lane] + kHashSeed, chunk);
    }
  }
  uint64_t state = hash_bytes(bytes);
  for (const uint64_t lane : lanes) state = hash_step(state, lane);
  return state;
}

}  // namespace

Archive Archive::load(const std::string& path) {
  try {
    const std::optional<FileContents> file = read_file(path, may_be_safetensors);
    if (!file) throw ModelError("not a pydfs model: it is not a regular file");
    if (file->bytes.empty()) throw ModelError("not a pydfs model: the file is empty");
    return read(file->bytes, file->owner);
  } catch (const std::system_error& error) {
    throw ModelError("cannot open the model: " + error.code().message());
  }
}

Archive Archive::from_bytes(std::string_view bytes) {
  const std::shared_ptr<char> copy = allocate_pages(bytes.size());
  std::copy(bytes.begin(), bytes.end(), copy.get());
  return read({copy.get(), bytes.size()}, copy);
}

Archive Archive::read(std::string_view bytes, const std::shared_ptr<const void>& owner) {
  if (!may_be_safetensors(bytes)) throw ModelError(kForeign);
  Safetensors file = read_safetensors(bytes);
  const Manifest declared = manifest_of(file);
  Archive archive;
  archive.file_version_ = declared.version;
  archive.arrays_ = arrays_of(file, owner);
  for (const std::string& section : archive.sections()) {
    if (find_section(section)) continue;
    if (!declared.ignorable.count(section)) {
      throw ModelError("the model needs the section " + quote(section) +
                       ", which this pydfs does not know; upgrade pydfs");
    }
    archive.unknown_sections_.insert(section);
  }
  if (const auto manifest = file.tensors.find(kManifest); manifest != file.tensors.end()) {
    check_model(!declared.checksum.empty(), kMismatch);
    for (const std::string& section : declared.ignorable) {
      check_model(archive.has_section(section), "it lacks the section " + quote(section));
    }
  }
  check_model(declared.checksum.empty() ||
                  declared.checksum == archive.checksum_of_version(declared.version),
              kMismatch);
  return archive;
}

std::string Archive::to_bytes() const {
  const std::string sum = checksum();
  std::list<std::string> made;
  std::map<std::string, Tensor> tensors;
  tensors[kManifest] = {1, made.emplace_back(manifest(sum))};
  size_t room = 0;
  for (const auto& [name, array] : arrays_) {
    const Tensor whole{array.item_size, array.bytes};
    const size_t lines = in_whole_lines(whole.bytes.size());
    const bool may_pack = room + lines <= kMaxUnpackedBytes;
    if (std::optional<std::string> packed = may_pack ? pack(whole) : std::nullopt) {
      tensors[name + std::string(kPacked)] = {1, made.emplace_back(std::move(*packed))};
      room += lines;
    } else {
      tensors[name] = whole;
    }
  }
  return write_safetensors(R"({"format":"pydfs","version":")" + std::to_string(kFormatVersion) +
                               R"(","checksum":")" + sum + "\"}",
                           tensors);
}

std::string Archive::manifest(const std::string& checksum) const {
  std::string text = "version " + std::to_string(kFormatVersion) + "\nchecksum " + checksum + "\n";
  for (const std::string& name : sections()) {
    const Section* known = find_section(name);
    if (known ? known->if_unknown == IfUnknown::kIgnore : unknown_sections_.count(name) != 0) {
      text += "ignorable " + name + "\n";
    }
  }
  return text;
}

std::string Archive::checksum_of_version(int version) const {
  uint64_t state = kHashSeed;
  for (const auto& [name, array] : arrays_) {
    const uint64_t contents =
        version == 1 ? hash_bytes(array.bytes) : hash_in_lanes(array.bytes) + array.item_size;
    state = hash_step(hash_step(state, hash_bytes(name)), contents);
  }
  return std::to_string(state);
}

std::set<std::string> Archive::sections() const {
  std::set<std::string> names;
  for (const auto& entry : arrays_) names.emplace(section_of(entry.first));
  return names;
}

void Archive::update(const Archive& other) {
  for (const auto& [name, array] : other.arrays_) arrays_[name] = array;
  unknown_sections_.insert(other.unknown_sections_.begin(), other.unknown_sections_.end());
}

void Archive::remove_section(std::string_view section) {
  for (auto entry = arrays_.begin(); entry != arrays_.end();) {
    entry = section_of(entry->first) == section ? arrays_.erase(entry) : std::next(entry);
  }
}

const Archive::Array& Archive::find(const std::string& name, size_t item_size) const {
  const auto found = arrays_.find(name);
  if (found == arrays_.end() || found->second.item_size != item_size) {
    throw ModelError("damaged model: no " + std::string(type_name(item_size)) + " array " + name);
  }
  return found->second;
}

}  // namespace pydfs
