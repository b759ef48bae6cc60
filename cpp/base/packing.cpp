// A header says which of two encodings follows it.
//
// Sparse: each byte that is not zero is two numbers: how many zeros came before it, and its value,
// with -1, 1, -2, 2... counted from 0. Both are in exponential Golomb codes.
//
// Four-bit: each block of 32 values is a byte with their largest magnitude, and 16 bytes with their
// levels, the first in the low half. Level L stands for (L - 7) / 7 of that magnitude, rounded.
#include "base/packing.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "base/error.h"
#include "base/simd.h"

namespace pydfs {
namespace {

constexpr size_t kMinPackedBytes = 4096,
                 kMaxPackedBytes = 1 << 24;  // so that any code fits in one load
constexpr size_t kMinCompression = 3;        // times
constexpr int kOrders = 16;
constexpr char kError[] = "a packed array cannot be read";

// Little-endian, and without padding.
struct Header {
  uint32_t bytes, values;
  uint8_t item_size, gap_order, value_order, encoding;
};
enum Encoding : uint8_t { kSparse, kFourBit };
static_assert(sizeof(Header) == 12);

// The bits of a number that follow its highest, once the code's offset is added.
int low_bits(uint32_t number, int order) { return bit_width(number + (uint64_t{1} << order)) - 1; }

uint8_t best_order(const std::vector<uint32_t>& numbers) {
  size_t lengths[kOrders] = {};
  for (const uint32_t number : numbers) {
    for (int order = 0; order < kOrders; ++order) {
      lengths[order] += 2 * low_bits(number, order) + 1 - order;
    }
  }
  return static_cast<uint8_t>(std::min_element(lengths, lengths + kOrders) - lengths);
}

class BitWriter {
 public:
  explicit BitWriter(std::string& out) : out_(out) {}

  void write(uint32_t number, int order) {
    const int low = low_bits(number, order), zeros = low - order;
    const uint64_t rest = number + (uint64_t{1} << order) - (uint64_t{1} << low);
    pending_ |= (rest << 1 | 1) << zeros << count_;
    for (count_ += zeros + 1 + low; count_ >= 8; count_ -= 8, pending_ >>= 8) {
      out_ += static_cast<char>(pending_);
    }
  }
  void finish() {
    if (count_ > 0) out_ += static_cast<char>(pending_);
  }

 private:
  std::string& out_;
  uint64_t pending_ = 0;
  int count_ = 0;
};

class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

  uint64_t read(int order) {
    const uint64_t bits = peek();
    const int zeros = __builtin_ctzll(bits | 1 << 25), low = zeros + order;
    at_ += zeros + 1 + low;
    const uint64_t highest = uint64_t{1} << low;
    return (bits >> (zeros + 1) & (highest - 1)) + highest - (uint64_t{1} << order);
  }
  bool is_at_end() const { return (at_ + 7) / 8 == bytes_.size() && peek() == 0; }

 private:
  uint64_t peek() const {
    const size_t byte = at_ / 8;
    uint64_t bits = 0;
    if (byte + sizeof bits <= bytes_.size()) {
      std::memcpy(&bits, bytes_.data() + byte, sizeof bits);
    } else if (byte < bytes_.size()) {
      std::memcpy(&bits, bytes_.data() + byte, bytes_.size() - byte);
    }
    return bits >> at_ % 8;
  }

  std::string_view bytes_;
  size_t at_ = 0;
};

Header header_of(std::string_view packed) {
  check_model(packed.size() >= sizeof(Header), kError);
  const auto header = load<Header>(packed.data());
  const int item_size = header.item_size;
  check_model((item_size == 1 || item_size == 2 || item_size == 4) &&
                  header.bytes <= kMaxPackedBytes && header.bytes % item_size == 0 &&
                  header.gap_order < kOrders && header.value_order < kOrders &&
                  header.encoding <= kFourBit,
              kError);
  return header;
}

std::optional<std::string> pack_sparse(const Tensor& tensor) {
  const std::string_view bytes = tensor.bytes;
  const size_t zeros = std::count(bytes.begin(), bytes.end(), '\0');
  if (2 * zeros < bytes.size()) return {};
  std::vector<uint32_t> gaps, values;
  for (size_t at = 0, next = 0; at < bytes.size(); ++at) {
    const int value = static_cast<int8_t>(bytes[at]);
    if (value == 0) continue;
    gaps.push_back(static_cast<uint32_t>(at - next));
    values.push_back(value < 0 ? -2 * value - 2 : 2 * value - 1);
    next = at + 1;
  }
  const Header header{static_cast<uint32_t>(bytes.size()),
                      static_cast<uint32_t>(values.size()),
                      static_cast<uint8_t>(tensor.item_size),
                      best_order(gaps),
                      best_order(values),
                      kSparse};
  std::string packed(reinterpret_cast<const char*>(&header), sizeof header);
  BitWriter writer(packed);
  for (size_t at = 0; at < values.size(); ++at) {
    writer.write(gaps[at], header.gap_order);
    writer.write(values[at], header.value_order);
  }
  writer.finish();
  if (packed.size() * kMinCompression > bytes.size()) return {};
  return packed;
}

void unpack_sparse(const Header& header, std::string_view body, char* out) {
  std::memset(out, 0, header.bytes);
  BitReader reader(body);
  uint64_t at = 0;
  for (uint32_t left = header.values; left > 0; --left) {
    at += reader.read(header.gap_order);
    const uint64_t value = reader.read(header.value_order);
    if (at >= header.bytes || value > 254) check_model(false, kError);
    out[at++] = static_cast<char>(value % 2 ? value / 2 + 1 : ~(value / 2));
  }
  check_model(reader.is_at_end(), kError);
}

constexpr size_t kBlockValues = 32, kPackedBlockBytes = 1 + kBlockValues / 2;
constexpr int kZeroLevel = 7, kLevels = 15, kMaxPeak = 127;

// For each largest magnitude, the value of each level.
using LevelTable = std::array<std::array<int8_t, 16>, kMaxPeak + 1>;
constexpr LevelTable make_level_table() {
  LevelTable table{};
  for (int peak = 0; peak <= kMaxPeak; ++peak) {
    for (int steps = 0; steps <= kZeroLevel; ++steps) {
      const int value = (2 * steps * peak + kZeroLevel) / (2 * kZeroLevel);
      table[peak][kZeroLevel + steps] = static_cast<int8_t>(value);
      table[peak][kZeroLevel - steps] = static_cast<int8_t>(-value);
    }
  }
  return table;
}
constexpr LevelTable kLevelValues = make_level_table();

std::optional<std::string> pack_four_bit(const Tensor& tensor) {
  if (tensor.item_size != 1 || tensor.bytes.size() % kBlockValues != 0) return {};
  const Header header{static_cast<uint32_t>(tensor.bytes.size()), 0, 1, 0, 0, kFourBit};
  std::string packed(reinterpret_cast<const char*>(&header), sizeof header);
  for (size_t first = 0; first < tensor.bytes.size(); first += kBlockValues) {
    const auto* block = reinterpret_cast<const int8_t*>(&tensor.bytes[first]);
    int peak = 0;
    for (size_t at = 0; at < kBlockValues; ++at) peak = std::max(peak, std::abs(block[at]));
    if (peak > kMaxPeak) return {};
    packed += static_cast<char>(peak);
    const int8_t* values = kLevelValues[peak].data();
    for (size_t at = 0; at < kBlockValues; at += 2) {
      const auto low = std::find(values, values + kLevels, block[at]) - values;
      const auto high = std::find(values, values + kLevels, block[at + 1]) - values;
      if (low == kLevels || high == kLevels) return {};
      packed += static_cast<char>(high << 4 | low);
    }
  }
  return packed;
}

void unpack_four_bit(const Header& header, std::string_view body, char* out) {
  check_model(header.bytes % kBlockValues == 0 &&
                  body.size() == header.bytes / kBlockValues * kPackedBlockBytes,
              kError);
  for (size_t first = 0; first < body.size(); first += kPackedBlockBytes) {
    const auto* block = reinterpret_cast<const uint8_t*>(&body[first]);
    if (block[0] > kMaxPeak) check_model(false, kError);
    const int8_t* values = kLevelValues[block[0]].data();
    for (size_t at = 1; at < kPackedBlockBytes; ++at, out += 2) {
      const int8_t pair[] = {values[block[at] & 15], values[block[at] >> 4]};
      std::memcpy(out, pair, sizeof pair);
    }
  }
}

}  // namespace

std::optional<std::string> pack(const Tensor& tensor) {
  if (tensor.bytes.size() < kMinPackedBytes || tensor.bytes.size() > kMaxPackedBytes) return {};
  std::optional<std::string> sparse = pack_sparse(tensor);
  return sparse ? sparse : pack_four_bit(tensor);
}

PackedShape packed_shape(std::string_view packed) {
  const Header header = header_of(packed);
  return {header.item_size, header.bytes};
}

void unpack(std::string_view packed, char* out) {
  const Header header = header_of(packed);
  const auto decode = header.encoding == kSparse ? unpack_sparse : unpack_four_bit;
  decode(header, packed.substr(sizeof header), out);
}

}  // namespace pydfs
