#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "text/document.h"

namespace pydfs {

// Whole sentences of a file, and where they came from.
struct Chunk {
  std::string text;
  std::string source;
  size_t first_line = 1;
};

// Fills `document` with views of `chunk`. Throws InputError.
void read_conllu(const Chunk& chunk, Document& document);

// Appends some more bytes to its argument, or returns false at the end of the input.
using ByteSource = std::function<bool(std::string&)>;

// Cuts a stream at blank lines, so that its chunks can be read independently.
class Chunker {
 public:
  static constexpr size_t kMaxBlockBytes = size_t{16} << 20;  // without a blank line

  Chunker(ByteSource read, std::string source)
      : read_(std::move(read)), source_(std::move(source)) {}

  bool next(Chunk& chunk);

 private:
  ByteSource read_;
  std::string source_;
  std::string pending_;
  size_t line_ = 1;
  bool finished_ = false;
};

}  // namespace pydfs
