#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace pydfs {

enum class Format { kConllu, kText, kHorizontal, kVertical };

constexpr char kNotUtf8[] = "not UTF-8; name the file's encoding with --encoding, such as cp1252";

// Whole sentences of a file, and where they came from.
struct Chunk {
  std::string text;
  std::string source;
  size_t first_line = 1;
  Format format = Format::kConllu;
  size_t first_char = 0;  // in code points; not counted for CoNLL-U
  bool opens_paragraph = true;

  // Throws InputError, naming the line of `text[at]`.
  [[noreturn]] void fail(size_t at, const std::string& cause) const;
};

// Appends some more bytes to its argument, or returns false at the end of the input.
using ByteSource = std::function<bool(std::string&)>;

// Cuts a stream between sentences, so that its chunks can be read independently. How the bytes
// arrive never changes the sentences.
class Chunker {
 public:
  static constexpr size_t kMaxSentenceBytes = size_t{16} << 20;
  // A longer paragraph of raw text is cut at the likeliest end of a sentence.
  static constexpr size_t kParagraphBytes = size_t{128} << 10;

  Chunker(ByteSource read, std::string source, Format format = Format::kConllu)
      : read_(std::move(read)), source_(std::move(source)), format_(format) {}

  bool next(Chunk& chunk);

 private:
  size_t find_cut(size_t searched) const;

  ByteSource read_;
  std::string source_, pending_;
  Format format_;
  size_t line_ = 1, char_ = 0;
  bool finished_ = false, opens_paragraph_ = true;
};

}  // namespace pydfs
