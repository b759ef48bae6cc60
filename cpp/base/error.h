#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace pydfs {

// Something is wrong with the user's text or templates.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(std::string_view source, size_t line, const std::string& cause)
      : runtime_error(std::string(source) + ":" + std::to_string(line) + ": " + cause) {}
};

// A model is missing, damaged, foreign or too new.
class ModelError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void check_model(bool condition, const std::string& problem) {
  if (!condition) throw ModelError("damaged model: " + problem);
}

// Quotes a piece of input for a one-line message.
inline std::string quote(std::string_view text) {
  size_t size = text.size() < 40 ? text.size() : 40;
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  std::string shown(text.substr(0, size));
  for (char& c : shown) {
    if (static_cast<unsigned char>(c) < ' ') c = ' ';
  }
  return "'" + shown + (size < text.size() ? "...'" : "'");
}

}  // namespace pydfs
