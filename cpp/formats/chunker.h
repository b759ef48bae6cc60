#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "text/document.h"

namespace pydfs {

enum class Format { kConllu, kText, kHorizontal, kVertical, kVrt };

// What a blank line may hold; a spreadsheet fills one with separators.
constexpr std::string_view blanks_of(Format format) {
  return format == Format::kConllu ? " \t\r,;" : " \t\r";
}

// It suggests no encoding, since a wrong one garbles the text without any error.
constexpr char kNotUtf8[] =
    "not UTF-8; save the file as UTF-8, or name the encoding that it has with --encoding";

// Whole sentences of a file, and where they came from.
struct Chunk {
  std::string text;
  std::string source;
  size_t first_line = 1;
  Format format = Format::kConllu;
  size_t first_char = 0;  // in code points; not counted for CoNLL-U
  bool opens_paragraph = true;
  std::string columns = {};  // the line that declared them, if an earlier chunk had one
  bool clean = false;        // Rows that pydfs itself wrote need no repair.
  std::shared_ptr<const Record> record = {};
  bool opens_record = false, is_last = false;  // of its file or record
  std::string blank_before = {};               // CoNLL-U's blank line before the chunk
  size_t vrt_columns = 0;  // If not 0, a vertical file's token lines are padded to this many.
  bool oversized = false;  // It is part of a sentence that is too long to read.
  // A record of a corpus has one language. If it is cut into chunks, each has a sample of it all.
  bool has_one_language = false;
  std::string sample = {};
  std::string_view language = {};  // of raw text, once it has been chosen

  // Throws InputError, naming the line of `text[at]`.
  [[noreturn]] void fail(size_t at, const std::string& cause) const;
  // Throws InputError if the chunk is oversized.
  void check_size() const;
};

// Whether one of them opens a record whose sentences count from 1.
bool restart_numbers(Span<const Chunk> chunks);

// The chunk of raw text that follows `before` in the same input.
Chunk chunk_after(const Chunk& before, std::string_view text);
// Where the paragraph after the one at `from` starts, or the text's size. `Chunker` cuts there too.
size_t next_paragraph(std::string_view text, size_t from, bool each_line_is_one);

size_t count_lines(std::string_view text);

// The last line that has declared the columns by the end of the chunk; empty if none has.
std::string declared_columns(const Chunk& chunk);

// Appends some more bytes to its argument, or returns false at the end of the input.
using ByteSource = std::function<bool(std::string&)>;

// The text must outlast the source.
ByteSource source_of(std::string_view text);

// Cuts a stream between sentences, so that its chunks can be read independently. How the bytes
// arrive never changes the sentences.
class Chunker {
 public:
  // A read of this size fills a round of the parser with CoNLL-U.
  static constexpr size_t kReadBytes = size_t{1} << 20;
  static constexpr size_t kMaxSentenceBytes = size_t{16} << 20;
  // A longer paragraph of raw text is cut at the likeliest end of a sentence.
  static constexpr size_t kParagraphBytes = size_t{128} << 10;
  static constexpr size_t kSmallPortion = kParagraphBytes / 4;

  Chunker(ByteSource read, std::string source, Format format = Format::kConllu,
          std::shared_ptr<const Record> record = {})
      : read_(std::move(read)),
        source_(std::move(source)),
        format_(format),
        record_(std::move(record)) {}

  bool next(Chunk& chunk) {
    while (!take(chunk)) {
      if (!read_more()) return false;
    }
    chunk.check_size();
    return true;
  }
  // The two halves of `next`, for a caller with work to do before it waits for input.
  // A paragraph of raw text waits for the end of the space after it, unless the input has stalled.
  // Where the input allows, a chunk has no more words than `portion` bytes of text would.
  bool take(Chunk& chunk, bool stalled = false, size_t portion = kParagraphBytes);
  bool read_more();

 private:
  size_t find_cut(size_t portion) const;
  size_t find_end_of_oversized() const;
  size_t find_paragraph_cut(bool stalled, size_t portion) const;

  ByteSource read_;
  std::string source_, pending_, columns_, blank_before_;
  Format format_;
  std::shared_ptr<const Record> record_;
  size_t line_ = 1, char_ = 0, searched_ = 0;
  bool finished_ = false, opens_paragraph_ = true, opens_record_ = true, in_oversized_ = false;
};

}  // namespace pydfs
