// These hashes choose where weights lie in a saved model, so their values can never change.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "models are little-endian");

namespace pydfs {

constexpr uint64_t kHashSeed = 0x243F6A8885A308D3;

constexpr uint64_t hash_step(uint64_t state, uint64_t value) {
  state = (state ^ value) * 0x9E3779B97F4A7C15;
  return state ^ (state >> 32);
}

constexpr uint32_t hash_finish(uint64_t state) {
  return static_cast<uint32_t>((state * 0xD6E8FEB86659FD93) >> 32);
}

constexpr uint32_t hash_pair(uint32_t first, uint32_t second) {
  return hash_finish(hash_step(kHashSeed, uint64_t{first} << 32 | second));
}

// Spreads a small number over 32 bits, as an atom needs. 0 stays 0.
constexpr uint32_t small_atom(uint32_t number) {
  number *= 0x9E3779B1;
  return (number ^ number >> 15) * 0x85EBCA6B;
}

inline uint64_t hash_bytes(std::string_view bytes) {
  uint64_t state = kHashSeed + bytes.size();
  size_t at = 0;
  for (uint64_t chunk; at + 8 <= bytes.size(); at += 8) {
    std::memcpy(&chunk, bytes.data() + at, 8);
    state = hash_step(state, chunk);
  }
  uint64_t tail = 0;
  for (; at < bytes.size(); ++at) tail = tail << 8 | static_cast<uint8_t>(bytes[at]);
  return hash_step(state, tail);
}

inline uint32_t hash_text(std::string_view text) { return hash_finish(hash_bytes(text)); }

}  // namespace pydfs
