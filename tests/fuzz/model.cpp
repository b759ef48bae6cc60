// The checksum stops nearly all damage, so the input is also applied to the arrays behind it.
#include "target.h"

using namespace pydfs;

namespace {

// The first bytes choose an array, a place and whether it ends there; the rest are written at it.
Archive changed(std::string_view input) {
  Archive archive = tiny_archive();
  if (input.size() < 4) return archive;
  const auto byte = [&](size_t at) { return size_t{static_cast<uint8_t>(input[at])}; };
  const auto [name, array] =
      *std::next(archive.arrays().begin(), byte(0) % archive.arrays().size());
  std::string bytes(array.bytes);
  const size_t at = (byte(1) << 8 | byte(2)) % (bytes.size() + 1);
  bytes.replace(at, byte(3) % 4 ? input.size() - 4 : bytes.npos, input.substr(4));
  const auto put = [&, name = name](auto item) {
    std::vector<decltype(item)> values(bytes.size() / sizeof item);
    std::copy_n(bytes.data(), values.size() * sizeof item, reinterpret_cast<char*>(values.data()));
    archive.put(name, std::move(values));
  };
  array.item_size == 1 ? put(uint8_t{}) : array.item_size == 2 ? put(int16_t{}) : put(int32_t{});
  return archive;
}

template <class Make>
void try_model(Make make, size_t flags) {
  try {
    parse_and_check(Pipeline(make()), "dea noas vea prax nocs, É 1. ajb nod veb nob prd noe.",
                    Format::kText, flags % 4);
  } catch (const ModelError&) {
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try_model([&] { return to_current_format(Archive::from_bytes(as_text(data, size))); }, size);
  try_model([&] { return changed(as_text(data, size)); }, size);
  return 0;
}
