#include "formats/chunker.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/find_text.h"
#include "base/simd.h"
#include "base/strings.h"
#include "formats/record_comments.h"
#include "formats/row_repair.h"
#include "text/unicode.h"

namespace pydfs {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";
constexpr int kSureCut = 4;
constexpr size_t kRowsOverText = 12;  // in bytes, for the same words

bool ends_blank_line(std::string_view text, size_t end, Format format) {
  if (text[end] != '\n') return false;
  const size_t before = text.substr(0, end).find_last_not_of(blanks_of(format));
  return before == text.npos || text[before] == '\n';
}

// The offset just past the last blank line that ends at or after `from`, or 0.
size_t end_of_last_blank_line(std::string_view text, size_t from, Format format) {
  for (size_t end = text.size(); end-- > from;) {
    if (ends_blank_line(text, end, format)) return end + 1;
  }
  return 0;
}

std::string_view last_line(std::string_view text) {
  text.remove_suffix(1);
  return text.substr(text.rfind('\n') + 1);
}

// From 0, inside a character, up to 4: after a long word and a full stop, and before a capital.
int fitness_of_cut(std::string_view text, size_t at) {
  if (is_continuation_byte(text[at])) return 0;
  const std::string_view before = text.substr(0, at);
  if (ends_with(before, "。") && !starts_with(text.substr(at), "\xE3\x80")) return kSureCut;
  if (before.back() != ' ' && before.back() != '\n') return 1;
  const std::string_view word = before.substr(at - 8, ends_with(before, "\r\n") ? 6 : 7);
  if (word.back() != '.' && word.back() != '!' && word.back() != '?') return 2;
  const bool abbreviation = word.substr(0, word.size() - 1).find_first_of(" .\n") != word.npos;
  return abbreviation || (text[at] >= 'a' && text[at] <= 'z') ? 3 : kSureCut;
}

size_t fittest_late_cut(std::string_view text) {
  size_t best = text.size() - 4;
  for (size_t at = best; at > text.size() / 2 && fitness_of_cut(text, best) < kSureCut; --at) {
    if (fitness_of_cut(text, at) > fitness_of_cut(text, best)) best = at;
  }
  return best;
}

// Small pieces spare memory. They must not depend on the portion, or threads would change trees.
size_t cut_long_paragraph(std::string_view text) {
  const size_t early = fittest_late_cut(text.substr(0, Chunker::kSmallPortion));
  return fitness_of_cut(text, early) == kSureCut ? early : fittest_late_cut(text);
}

}  // namespace

size_t count_lines(std::string_view text) {
  size_t lines = 0;
  for (constexpr size_t kStretch = 64 * 16; text.size() >= kStretch; text.remove_prefix(kStretch)) {
    I8x16 counts = {};
    for (size_t at = 0; at < kStretch; at += 16) counts -= load<I8x16>(&text[at]) == '\n';
    LaneSum total;
    total.add(counts);
    lines += total.value();
  }
  return lines + std::count(text.begin(), text.end(), '\n');
}

bool restart_numbers(Span<const Chunk> chunks) {
  return std::any_of(chunks.begin(), chunks.end(), [](const Chunk& chunk) {
    return chunk.opens_record && chunk.record->own_numbers;
  });
}

Chunk chunk_after(const Chunk& before, std::string_view text) {
  Chunk chunk{std::string(text), before.source, before.first_line + count_lines(before.text),
              before.format, before.first_char + count_chars(before.text)};
  chunk.opens_paragraph = ends_blank_line(before.text, before.text.size() - 1, before.format);
  chunk.record = before.record;
  return chunk;
}

size_t next_paragraph(std::string_view text, size_t from, bool each_line_is_one) {
  const size_t after_mark = text.size() - without_bom(text.substr(from)).size();
  size_t at = text.find_first_not_of(kSpaces, after_mark);
  while ((at = text.find('\n', at)) != text.npos) {
    const size_t line_end = at;
    if ((at = text.find_first_not_of(kSpaces, at)) == text.npos) break;
    const size_t last_line_end = text.rfind('\n', at);
    if (each_line_is_one || last_line_end != line_end) return last_line_end + 1;
  }
  return text.size();
}

ByteSource source_of(std::string_view text) {
  return [text](std::string& buffer) mutable {
    const std::string_view block = text.substr(0, Chunker::kParagraphBytes);
    buffer += block;
    text.remove_prefix(block.size());
    return !block.empty();
  };
}

void Chunk::fail(size_t at, const std::string& cause) const {
  throw InputError(source, first_line + count_lines(std::string_view(text).substr(0, at)), cause);
}

void Chunk::check_size() const {
  if (!oversized) return;
  fail(0, std::string(format == Format::kHorizontal ? "no line break" : "no blank line") +
              " in the next 16 MiB; for running text, use --from text");
}

// At the start of a paragraph's first line, so that the space before it is not split by chance.
size_t Chunker::find_paragraph_cut(bool stalled, size_t portion) const {
  const std::string_view window = std::string_view(pending_).substr(0, kParagraphBytes);
  const bool is_full = window.size() == kParagraphBytes;
  if (finished_ && !is_full) return 0;
  const size_t from = std::max(searched_, window.find_first_not_of(kSpaces));
  const auto last_end = [&](std::string_view text, bool with_last_space) {
    const size_t size = with_last_space ? text.size() : text.find_last_not_of(kSpaces) + 1;
    return end_of_last_blank_line(text.substr(0, size), from, format_);
  };
  size_t end = window.size() > portion ? last_end(window.substr(0, portion), false) : 0;
  if (end == 0) end = last_end(window, stalled);
  return end || !is_full ? end : cut_long_paragraph(window);
}

size_t Chunker::find_cut(size_t portion) const {
  const std::string_view text = pending_;
  const bool by_line = format_ == Format::kHorizontal;
  const auto last_end = [&](std::string_view window) -> size_t {
    if (!by_line) return end_of_last_blank_line(window, searched_, format_);
    const size_t last_break = window.substr(std::min(searched_, window.size())).rfind('\n');
    return last_break == text.npos ? 0 : searched_ + last_break + 1;
  };
  size_t end = last_end(text.substr(0, portion * (format_ == Format::kConllu ? kRowsOverText : 1)));
  return end > 0 ? end : last_end(text);
}

size_t Chunker::find_end_of_oversized() const {
  for (size_t at = searched_; (at = pending_.find('\n', at)) != pending_.npos; ++at) {
    if (format_ == Format::kHorizontal || ends_blank_line(pending_, at, format_)) return at + 1;
  }
  return 0;
}

std::string declared_columns(const Chunk& chunk) {
  const std::string_view text = chunk.text;
  std::string_view line = text.substr(0, chunk.first_line == 1 ? text.find('\n') : 0);
  for (size_t at = 0; (at = find_text(text, "global.columns", at)) != text.npos; ++at) {
    std::string_view rest = text.substr(text.rfind('\n', at) + 1);
    const std::string_view found = take_until(rest, '\n');
    if (RowRepair::declares_columns(without_bom(found))) line = found;
    at = text.size() - rest.size() - 1;
  }
  line = without_bom(line);
  return RowRepair::declares_columns(line) ? std::string(line) : chunk.columns;
}

bool Chunker::read_more() {
  if (finished_) return false;
  searched_ = format_ == Format::kText ? pending_.find_last_not_of(kSpaces) + 1 : pending_.size();
  finished_ = !read_(pending_);
  return true;
}

bool Chunker::take(Chunk& chunk, bool stalled, size_t portion) {
  size_t end = in_oversized_              ? find_end_of_oversized()
               : format_ == Format::kText ? find_paragraph_cut(stalled, portion)
                                          : find_cut(portion);
  const bool overflows = end == 0 && pending_.size() > kMaxSentenceBytes;
  // One character stays behind, so that the rest of its line is not taken for a blank one.
  if (overflows) end = pending_.find_last_not_of(" \t\r\n,;");
  if (overflows && (end == 0 || end == pending_.npos)) end = pending_.size();
  if (end == 0 && finished_) end = pending_.size();
  if (end == 0) return false;
  chunk.oversized = std::exchange(in_oversized_, overflows) || overflows;
  searched_ = 0;
  chunk.text.assign(pending_, 0, end);
  chunk.source = source_;
  chunk.format = format_;
  chunk.columns = columns_;
  chunk.first_line = line_;
  chunk.first_char = char_;
  if (format_ == Format::kConllu) columns_ = declared_columns(chunk);
  chunk.opens_paragraph = opens_paragraph_;
  opens_paragraph_ = ends_blank_line(pending_, end - 1, format_);
  chunk.record = record_;
  chunk.opens_record = record_ && opens_record_;
  chunk.is_last = finished_ && end == pending_.size();
  opens_record_ &= without_bom(chunk.text).find_first_not_of(kSpaces) == chunk.text.npos;
  if (format_ == Format::kConllu) {
    if (auto opened = last_record_in(chunk.text)) record_ = std::move(opened);
    chunk.blank_before =
        std::exchange(blank_before_, opens_paragraph_ ? last_line(chunk.text) : "");
  }
  pending_.erase(0, end);
  line_ += count_lines(chunk.text);
  if (format_ != Format::kConllu) char_ += count_chars(chunk.text);
  return true;
}

}  // namespace pydfs
