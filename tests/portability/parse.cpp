// `pydfs parse` for builds that have no Python. It prints the instruction set that it used.
#include <fstream>
#include <iostream>

#include "pipeline/format_1.h"
#include "pipeline/stream.h"
#include "platform/cpu.h"

using namespace pydfs;

int main(int count, char** arguments) {
  if (count != 5) {
    std::cerr << "usage: pydfs_parse MODEL conllu|text INPUT OUTPUT\n";
    return 2;
  }
  Settings settings;
  settings.confidence = true;
  const ModelSet model(to_current_format(Archive::load(arguments[1])), settings);
  std::ifstream input(arguments[3], std::ios::binary);
  std::ofstream output(arguments[4], std::ios::binary);
  std::string block(Chunker::kReadBytes, '\0');
  const auto read = [&](std::string& buffer) {
    input.read(block.data(), block.size());
    buffer.append(block, 0, input.gcount());
    return input.gcount() > 0;
  };
  const bool is_text = arguments[2] == std::string_view("text");
  Chunker chunks(read, arguments[3], is_text ? Format::kText : Format::kConllu);
  Sink sink;
  sink.write = [&](const Parsed& parsed) { output << parsed.text; };
  parse_stream(model, {}, 2, 1, Source::of(chunks), sink);
  std::cout << kInstructionNames[instructions()] << '\n';
}
