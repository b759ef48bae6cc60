// What the fuzz targets share. A target may refuse its input, but all that it writes must be
// CoNLL-U with trees.
#pragma once

#include <cstdlib>

#include "formats/conllu_reader.h"
#include "pipeline/format_1.h"
#include "pipeline/stream.h"
#include "text/tree_errors.h"

inline const pydfs::Archive& tiny_archive() {
  static const auto archive =
      pydfs::to_current_format(pydfs::Archive::load(PYDFS_ROOT "/tests/data/format-1.pydfs"));
  return archive;
}

// The bits of `flags` choose the options.
inline void parse_and_check(const pydfs::Pipeline& model, std::string_view input,
                            pydfs::Format format, unsigned flags) {
  using namespace pydfs;
  Settings settings;
  settings.selection = kSelections[flags & 3], settings.max_loss = 1, settings.confidence = true;
  settings.keep_heads = flags & 4, settings.retag = flags & 8;
  const RunOptions options{{}, (flags & 16) != 0, flags & 32 ? writer_named("jsonl") : Writer()};
  const auto read = [&](std::string& buffer) {
    const std::string_view block = input.substr(0, 64);
    buffer += block;
    input.remove_prefix(block.size());
    return !block.empty();
  };
  Chunk output;
  output.clean = true;
  Chunker chunks(read, "input", format);
  try {
    parse_stream(ModelSet(model.parser.archive(), settings), options, 1, 1, Source::of(chunks),
                 {[&](const Parsed& parsed) { output.text += parsed.text; }});
  } catch (const InputError&) {
    return;
  }
  if (options.write) return;
  Document document;
  read_conllu(output, document);
  for (const Sentence& sentence : document.sentences) {
    if (!tree_errors(document, sentence, "output", model.parser.style().single_root).empty())
      std::abort();
    for (const int head : document.heads_of(sentence)) {
      if (head == kNoHead) std::abort();
    }
  }
}

inline std::string_view as_text(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}
