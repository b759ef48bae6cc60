#include "pipeline/document_reader.h"

#include <utility>

#include "base/error.h"
#include "formats/conllu_reader.h"
#include "formats/vrt_reader.h"
#include "text/tree_errors.h"
#include "text/unicode.h"

namespace pydfs {

void check_heads_to_keep(const Document& document, const Sentence& sentence,
                         std::string_view source, bool single_root) {
  if (!document.has_heads(sentence)) return;
  if (sentence.words > kMaxWholeWords) {
    throw InputError(source, document.line_of(sentence, kMaxWholeWords + 1),
                     too_many_words(kMaxWholeWords) + ", or parse it without --keep-heads");
  }
  const auto faults = tree_errors(document, sentence, source, single_root);
  if (!faults.empty()) throw InputError(faults.front());
}

void DocumentReader::read(Span<const Chunk> chunks, const RunOptions& options, Document& document,
                          std::vector<Skipped>& skipped) {
  repaired_.clear();
  try {
    read_strictly(chunks, options, document);
  } catch (const InputError&) {
    if (!options.skip_errors) throw;
    for (const Chunk& chunk : chunks) {
      repaired_.push_back(without_errors(chunk, options, document, skipped));
    }
    read_strictly(repaired_, options, document);
  }
}

void DocumentReader::read_strictly(Span<const Chunk> chunks, const RunOptions& options,
                                   Document& document) {
  document.clear();
  for (const Chunk& chunk : chunks) {
    chunk.check_size();
    if (chunk.format == Format::kVrt) {
      read_vrt(chunk, document);
      continue;
    }
    if (chunk.format != Format::kConllu) {
      text_reader(chunk.language).read(chunk, document, options.text);
      continue;
    }
    size_t next = document.sentences.size();
    read_conllu(chunk, document);
    for (; models_.settings().keep_heads && next < document.sentences.size(); ++next) {
      const Sentence& sentence = document.sentences[next];
      const bool is_spared = options.spare_given_trees && document.has_whole_tree(sentence);
      check_heads_to_keep(document, sentence, chunk.source,
                          models_.has_single_roots() && !is_spared);
    }
  }
}

TextReader& DocumentReader::text_reader(std::string_view code) {
  auto found = text_readers_.find(code);
  if (found == text_readers_.end()) {
    const Language language = models_.chooser() ? models_.chooser()->identifier().find(code) : 0;
    found = text_readers_.try_emplace(std::string(code), models_[language].model.tokenizer).first;
  }
  return found->second;
}

// Blanks out each sentence, or line of text, that cannot be read by itself.
Chunk DocumentReader::without_errors(const Chunk& chunk, const RunOptions& options,
                                     Document& scratch, std::vector<Skipped>& skipped) {
  const bool by_line = chunk.format != Format::kConllu && chunk.format != Format::kVertical;
  Chunk kept = chunk, piece = chunk;
  kept.text.clear();
  kept.oversized = false;
  piece.text.clear();
  size_t lines = 0;
  for (std::string_view rest = chunk.text; !rest.empty();) {
    const std::string_view start = rest, line = take_until(rest, '\n');
    piece.text += start.substr(0, start.size() - rest.size());
    ++lines;
    const bool is_blank = line.find_first_not_of(blanks_of(chunk.format)) == line.npos;
    if (!rest.empty() && (chunk.oversized || !(by_line || is_blank))) continue;
    const std::string columns = chunk.format == Format::kConllu ? declared_columns(piece) : "";
    try {
      read_strictly({&piece, 1}, options, scratch);
      kept.text += piece.text;
    } catch (const InputError& error) {
      skipped.push_back({error.what(), piece.text});
      // Later sentences still need the columns that this one declared.
      if (columns != piece.columns) kept.text += columns;
      for (const char byte : piece.text) {
        if (!is_continuation_byte(byte)) kept.text += byte == '\n' ? '\n' : ' ';
      }
    }
    piece.text.clear();
    piece.columns = columns;
    piece.first_line += std::exchange(lines, 0);
  }
  return kept;
}

}  // namespace pydfs
